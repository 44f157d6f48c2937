//! A column reduced to one byte a row.

use crate::numeric::rank::Ranking;
use crate::numeric::summary::{extent, sorted};
use crate::numeric::vector::scattered;

pub const MAX_BINS: usize = 256;
/// The rows that place the bins of a long column.
const SAMPLE: usize = 16 * MAX_BINS;
/// A value is rare if fewer than one row in this many has it.
const RARE: usize = 32;

/// Bins depend on the order of the values alone, so no shift or scale changes a tree.
pub struct BinnedColumn {
    /// Each row's bin.
    pub codes: Vec<u8>,
    pub bin_count: usize,
    pub commonest: usize,
    /// The rows in the other bin, where there are two and they are few.
    pub rare_rows: Option<Vec<u32>>,
}

impl BinnedColumn {
    #[inline(never)]
    pub(super) fn new(values: &[f64]) -> Option<Self> {
        let (low, high) = extent(values);
        let quickly = || Self::two_valued(values, low, high).or_else(|| Self::by_sample(values));
        (low < high).then(|| quickly().unwrap_or_else(|| Self::by_rank(values)))
    }

    fn two_valued(values: &[f64], low: f64, high: f64) -> Option<Self> {
        values.iter().all(|&x| (x == low) | (x == high)).then(|| {
            let codes: Vec<u8> = values.iter().map(|&x| u8::from(x == high)).collect();
            let highs: usize = codes.iter().map(|&code| usize::from(code)).sum();
            let commonest = usize::from(2 * highs > values.len());
            let others = || (0..).zip(&codes).filter(|(_, code)| usize::from(**code) != commonest).map(|(row, _)| row);
            let rare_rows = (RARE * highs.min(values.len() - highs) < values.len()).then(|| others().collect());
            Self { codes, bin_count: 2, commonest, rare_rows }
        })
    }

    /// For a long column with few ties, whose quantiles a sample shows well enough.
    fn by_sample(values: &[f64]) -> Option<Self> {
        if values.len() < 4 * SAMPLE {
            return None;
        }
        let sample = sorted((0..SAMPLE).map(|index| values[scattered(index, values.len())]).collect());
        let starts: [f64; MAX_BINS] = std::array::from_fn(|bin| sample[bin * (SAMPLE / MAX_BINS)]);
        starts.is_sorted_by(|x, y| x < y).then(|| {
            let mut codes = vec![0; values.len()];
            codes.chunks_mut(1024).zip(values.chunks(1024)).for_each(|(codes, values)| look_up(codes, values, &starts));
            Self { codes, bin_count: MAX_BINS, commonest: 0, rare_rows: None }
        })
    }

    fn by_rank(values: &[f64]) -> Self {
        let ranking = Ranking::of(values);
        let ties: Vec<usize> = ranking.arrange(values).chunk_by(|x, y| x == y).map(<[f64]>::len).collect();
        let sizes = bin_sizes(&ties, values.len());
        let (mut codes, mut start) = (vec![0; values.len()], 0);
        for (bin, size) in sizes.iter().enumerate() {
            (start..start + size).for_each(|rank| codes[ranking.row(rank)] = bin as u8);
            start += size;
        }
        let commonest = (0..sizes.len()).max_by_key(|&bin| sizes[bin]).unwrap_or(0);
        Self { codes, bin_count: sizes.len(), commonest, rare_rows: None }
    }
}

/// A four-way search for each value. Going level by level keeps the rows' searches from waiting on one another.
#[inline(never)]
fn look_up(codes: &mut [u8], values: &[f64], starts: &[f64; MAX_BINS]) {
    for step in [64, 16, 4, 1] {
        for (code, &x) in codes.iter_mut().zip(values) {
            let past = |steps: u8| u8::from(x >= starts[usize::from(*code + steps * step)]);
            *code += (past(1) + past(2) + past(3)) * step;
        }
    }
}

/// Merges runs of equal values into bins of about equal size. A run that fills a bin gets one to itself.
fn bin_sizes(ties: &[usize], row_count: usize) -> Vec<usize> {
    if ties.len() <= MAX_BINS {
        return ties.to_vec();
    }
    let spread_rows: usize = ties.iter().filter(|&&tie| tie <= row_count / MAX_BINS).sum();
    let mut full = spread_rows.div_ceil(MAX_BINS);
    loop {
        let mut sizes: Vec<usize> = Vec::with_capacity(MAX_BINS);
        for &tie in ties {
            match sizes.last_mut() {
                Some(size) if *size < full && tie < full => *size += tie,
                _ => sizes.push(tie),
            }
        }
        if sizes.len() <= MAX_BINS {
            return sizes;
        }
        full += 1 + full / 8;
    }
}
