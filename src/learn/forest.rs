//! Random forests: bootstrap samples, and a fresh draw of columns at every node.

use super::features::Task;
use super::tree::{self, Bins, Candidates, Grower, Limits, Node, Rows, Split, Sums, fixed_point_scale, nearest};
use crate::numeric::random::{Seed, mix};
use crate::numeric::regression::Family;
use crate::numeric::vector::gather;

/// The predictions of every combination of a depth and a tree count, from one forest.
///
/// They are at `depth_index * tree_counts.len() + count_index`. `min_leaf` counts a row as often as it was drawn.
pub fn predict(task: Task, tree_counts: &[usize], depths: &[usize], min_leaf: usize, seed: Seed) -> Vec<Vec<f64>> {
    let mut forest = Forest::new(task, depths, min_leaf);
    let mut predictions = vec![Vec::new(); depths.len() * tree_counts.len()];
    for grown in 0..=tree_counts.iter().copied().max().unwrap_or(0) {
        if grown > 0 && !task.train.is_empty() {
            forest.add_tree(seed.child("tree", grown - 1));
        }
        for count_index in (0..tree_counts.len()).filter(|&index| tree_counts[index] == grown) {
            for (depth_index, totals) in forest.totals.iter().enumerate() {
                let mean = |&row: &u32| forest.centre + totals[row as usize] / grown.max(1) as f64;
                predictions[depth_index * tree_counts.len() + count_index] = task.test.iter().map(mean).collect();
            }
        }
    }
    predictions
}

struct Forest<'a> {
    task: Task<'a>,
    bins: &'a Bins,
    depths: &'a [usize],
    max_depth: usize,
    min_leaf: usize,
    columns_per_node: usize,
    /// Taken from the target before it goes into fixed point.
    centre: f64,
    /// The current tree's fixed-point units in one unit of the target.
    scale: f64,
    /// The training rows' weights so far, where rows are drawn in proportion to them.
    running_weights: Vec<f64>,
    /// By row number: the target and 1, times how often the row was drawn.
    row_sums: Vec<Sums>,
    /// For each depth and by row number, the sum of the trees' values.
    totals: Vec<Vec<f64>>,
    candidates: Candidates,
    /// The column numbers, in order between nodes.
    columns: Vec<usize>,
    swaps: Vec<usize>,
}

impl<'a> Forest<'a> {
    fn new(task: Task<'a>, depths: &'a [usize], min_leaf: usize) -> Self {
        let bins = task.features.bins();
        let (columns_per_node, centre) = match task.family {
            Family::Binary => (bins.columns.len().isqrt(), 0.0),
            Family::Continuous => (bins.columns.len() / 3, task.target_mean()),
        };
        let running = task.train.iter().scan(0.0, |total, &row| {
            *total += task.weight(row);
            Some(*total)
        });
        Self {
            task,
            bins,
            depths,
            max_depth: depths.iter().copied().max().unwrap_or(0),
            min_leaf: min_leaf.max(1),
            columns_per_node,
            centre,
            scale: 1.0,
            running_weights: running.take_while(|_| task.weights.is_some()).collect(),
            row_sums: vec![Sums::ZERO; task.target.len()],
            totals: vec![vec![0.0; task.target.len()]; depths.len()],
            candidates: Candidates::new(task.target.len()),
            columns: (0..bins.columns.len()).collect(),
            swaps: Vec::new(),
        }
    }

    #[inline(never)]
    fn add_tree(&mut self, seed: Seed) {
        let Task { train, test, target, family, .. } = self.task;
        let mut stream = seed.stream("bootstrap");
        let mut draws = vec![0; train.len()];
        for _ in 0..train.len() {
            let place = match self.running_weights.split_last() {
                Some((total, before)) => {
                    let point = total * stream.uniform();
                    before.partition_point(|&weight| weight <= point)
                }
                None => stream.below(train.len()),
            };
            draws[place] += 1;
        }
        let values = gather(target, train);
        if family == Family::Continuous {
            let sizes = values.iter().zip(&draws).map(|(y, &count)| (y - self.centre).abs() * f64::from(count));
            self.scale = fixed_point_scale(sizes.sum());
        }
        let (mut rows, mut drawn, mut total) = (train.to_vec(), 0, Sums::ZERO);
        for ((&row, y), &count) in train.iter().zip(values).zip(&draws) {
            let sums = Sums::new(nearest((y - self.centre) * self.scale).wrapping_mul(count), count);
            self.row_sums[row as usize] = sums;
            total += sums;
            rows[drawn] = row;
            drawn += usize::from(count > 0);
        }
        let (mut train_storage, mut test_storage) = (Vec::new(), Vec::new());
        let (train, test) = (Rows::new(&rows[..drawn], &mut train_storage), Rows::new(test, &mut test_storage));
        tree::grow(self, self.bins, Node { train, test, total, depth: 0 }, stream.below(1 << 31) as u64);
    }

    fn is_pure(&self, node: &Node) -> bool {
        let (gradient, weight) = (i64::from(node.total.gradient()), i64::from(node.total.weight()));
        let mut sums = node.train.iter().map(|&row| self.row_sums[row as usize]);
        sums.all(|row| i64::from(row.gradient()) * weight == gradient * i64::from(row.weight()))
    }

    /// Like scikit-learn, it draws more columns for as long as none of them varies in the node.
    fn best_split(&mut self, node: &Node, key: u64) -> Option<Split> {
        self.candidates.start(&node.train, &self.row_sums);
        for drawn in 0..self.columns.len() {
            if drawn >= self.columns_per_node && !self.candidates.is_empty() {
                break;
            }
            let left = (self.columns.len() - drawn) as u64;
            let pick = drawn + (((mix(key, 2 + drawn as u64) >> 32) * left) >> 32) as usize;
            self.columns.swap(drawn, pick);
            self.swaps.push(pick);
            let column = self.columns[drawn];
            self.candidates.add_column(column, &self.bins.columns[column], &node.train, node.total);
        }
        while let Some(pick) = self.swaps.pop() {
            self.columns.swap(self.swaps.len(), pick);
        }
        self.candidates.best(node.total, Limits { min_weight: self.min_leaf as f32, l2: 0.0 })
    }
}

impl Grower for Forest<'_> {
    /// The key to a node's draws. It depends on the node's path alone, so a branch that no test row reaches can be
    /// left out, and a shallower tree is the top of a deeper one.
    type State = u64;

    fn visit(&mut self, node: &Node, &key: &u64) -> Option<Split> {
        if node.test.is_empty() {
            return None;
        }
        let has_room = node.depth < self.max_depth && node.total.weight() as usize / 2 >= self.min_leaf;
        let split = if has_room && !self.is_pure(node) { self.best_split(node, key) } else { None };
        for (totals, &depth) in self.totals.iter_mut().zip(self.depths) {
            if depth == node.depth || (depth > node.depth && split.is_none()) {
                let value = f64::from(node.total.gradient()) / f64::from(node.total.weight()) / self.scale;
                node.test.iter().for_each(|&row| totals[row as usize] += value);
            }
        }
        split
    }

    fn inherit(&mut self, key: u64, _: &[Node; 2]) -> [u64; 2] {
        [mix(key, 0), mix(key, 1)]
    }
}
