//! The candidate splits of a few columns, filled column by column.

use super::column::{BinnedColumn, MAX_BINS};
use super::split::{LANES, Limits, Split, best_candidate};
use super::sums::Sums;

/// Collects one node's candidates. Only occupied bins become candidates, so a small node costs little.
pub struct Candidates {
    /// The node's rows' sums, in the order of its rows.
    node_sums: Vec<Sums>,
    /// The same by row number, and zero elsewhere. It is filled when a rare column first needs it.
    by_row: Vec<Sums>,
    listed_rows: Vec<u32>,
    /// All zero between columns.
    cells: Box<[Sums; MAX_BINS]>,
    /// For each occupied bin of each column, the sums up to it.
    lefts: Vec<Sums>,
    bins: Vec<u8>,
    count: usize,
    /// Each column that varies in the node, and where its candidates end.
    ends: Vec<(usize, usize)>,
}

impl Candidates {
    pub fn new(row_count: usize) -> Self {
        let cells = Box::new([Sums::ZERO; MAX_BINS]);
        Self {
            node_sums: Vec::new(),
            by_row: vec![Sums::ZERO; row_count],
            listed_rows: Vec::new(),
            cells,
            lefts: Vec::new(),
            bins: Vec::new(),
            count: 0,
            ends: Vec::new(),
        }
    }

    pub fn start(&mut self, rows: &[u32], row_sums: &[Sums]) {
        self.listed_rows.drain(..).for_each(|row| self.by_row[row as usize] = Sums::ZERO);
        self.node_sums.clear();
        self.node_sums.extend(rows.iter().map(|&row| row_sums[row as usize]));
        self.count = 0;
        self.ends.clear();
    }

    /// Whether no column so far varies in the node.
    pub fn is_empty(&self) -> bool {
        self.ends.is_empty()
    }

    #[inline(never)]
    pub fn add_column(&mut self, index: usize, column: &BinnedColumn, rows: &[u32], total: Sums) {
        let start = self.count;
        if self.lefts.len() < start + MAX_BINS + LANES {
            self.lefts.resize(start + MAX_BINS + LANES, Sums::ZERO);
            self.bins.resize(start + MAX_BINS + LANES, 0);
        }
        let coded = rows.iter().map(|&row| column.codes[row as usize]).zip(&self.node_sums);
        let (lefts, bins) = (&mut self.lefts[start..], &mut self.bins[start..]);
        let (mut found, mut running) = (0, Sums::ZERO);
        let mut take = |bin: usize, cell: Sums| {
            running += cell;
            (lefts[found], bins[found]) = (running, bin as u8);
            found += usize::from(cell != Sums::ZERO);
        };
        if column.bin_count == 2 {
            let high = match column.rare_rows.as_ref().filter(|rare| 2 * rare.len() < rows.len()) {
                Some(rare_rows) => {
                    if self.listed_rows.is_empty() {
                        self.listed_rows.extend(rows);
                        rows.iter().zip(&self.node_sums).for_each(|(&row, &sums)| self.by_row[row as usize] = sums);
                    }
                    let rare = rare_rows.iter().fold(Sums::ZERO, |rare, &row| rare + self.by_row[row as usize]);
                    if column.commonest == 0 { rare } else { total - rare }
                }
                None => coded.fold(Sums::ZERO, |high, (code, sums)| high + Sums(sums.0 * i64::from(code))),
            };
            take(0, total - high);
            take(1, high);
        } else if 2 * rows.len() >= column.bin_count {
            coded.for_each(|(code, &sums)| self.cells[usize::from(code)] += sums);
            (0..column.bin_count).for_each(|bin| take(bin, std::mem::take(&mut self.cells[bin])));
        } else {
            let mut occupied = [0_u64; MAX_BINS / 64];
            for (code, &sums) in coded {
                self.cells[usize::from(code)] += sums;
                occupied[usize::from(code / 64)] |= 1 << (code % 64);
            }
            for (word, mut bits) in occupied.into_iter().enumerate() {
                while bits != 0 {
                    let bin = 64 * word + bits.trailing_zeros() as usize % 64;
                    take(bin, std::mem::take(&mut self.cells[bin]));
                    bits &= bits - 1;
                }
            }
        }
        let varies = found > 1;
        if varies {
            self.count += found;
            self.ends.push((index, self.count));
        }
    }

    /// The cut falls midway between the occupied bins on its two sides.
    pub fn best(&mut self, total: Sums, limits: Limits) -> Option<Split> {
        self.lefts.get_mut(self.count..self.count + LANES)?.fill(Sums::ZERO);
        let at = best_candidate(&self.lefts[..self.count.next_multiple_of(LANES)], total, limits)?;
        let &(column, _) = self.ends.iter().find(|&&(_, end)| at < end)?;
        Some(Split { column, last_left: self.bins[at].midpoint(self.bins[at + 1] - 1), left: self.lefts[at] })
    }
}
