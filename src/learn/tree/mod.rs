//! The histogram tree builder that the forest and boosting share.
//!
//! The test rows go down a tree with the training rows while it grows.

mod bins;
mod column;
mod histogram;
mod rows;
mod sampled;
mod split;
mod sums;

pub(super) use bins::Bins;
pub(super) use histogram::Histogram;
pub(super) use rows::Rows;
pub(super) use sampled::Candidates;
pub(super) use split::{Limits, Split, best_candidate};
pub(super) use sums::{BUDGET, Sums, fixed_point_scale, nearest};

/// The rows that have reached a place in the tree.
pub(super) struct Node<'a> {
    pub train: Rows<'a>,
    pub test: Rows<'a>,
    /// Over the training rows.
    pub total: Sums,
    pub depth: usize,
}

/// What differs between kinds of tree.
pub(super) trait Grower {
    /// What a node inherits from its parent.
    type State;

    /// The node's split, or `None` once its rows have been given their values.
    fn visit(&mut self, node: &Node, state: &Self::State) -> Option<Split>;

    fn inherit(&mut self, state: Self::State, children: &[Node; 2]) -> [Self::State; 2];

    /// Takes back the state of a node that was not divided.
    fn release(&mut self, _state: Self::State) {}
}

/// Grows a tree depth first, visiting the right child before the left.
pub(super) fn grow<G: Grower>(grower: &mut G, bins: &Bins, root: Node, state: G::State) {
    let mut pending = vec![(root, state)];
    while let Some((node, state)) = pending.pop() {
        let Some(split) = grower.visit(&node, &state) else {
            grower.release(state);
            continue;
        };
        let codes = &bins.columns[split.column].codes;
        let (train_left, train_right) = node.train.divide(codes, split.last_left);
        let (test_left, test_right) = node.test.divide(codes, split.last_left);
        let depth = node.depth + 1;
        let children = [
            Node { train: train_left, test: test_left, total: split.left, depth },
            Node { train: train_right, test: test_right, total: node.total - split.left, depth },
        ];
        let states = grower.inherit(state, &children);
        pending.extend(children.into_iter().zip(states));
    }
}
