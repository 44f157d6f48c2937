//! The columns that learners read, and one fit's share of them.

use super::tree::Bins;
use crate::numeric::regression::{Design, Family, Linear, Nonzero};
use crate::numeric::vector::gather;
use std::cell::OnceCell;
use std::rc::Rc;

/// The columns of one sample. What learners derive from them is made on first use, and shared by every later fit.
pub struct Features {
    columns: Vec<Rc<Vec<f64>>>,
    bins: OnceCell<Bins>,
    nonzero: OnceCell<Vec<Option<Nonzero>>>,
}

impl Features {
    /// The columns must be finite and equally long.
    pub fn new(columns: Vec<Rc<Vec<f64>>>) -> Self {
        Self { columns, bins: OnceCell::new(), nonzero: OnceCell::new() }
    }

    pub fn columns(&self) -> Vec<&[f64]> {
        self.columns.iter().map(|column| column.as_slice()).collect()
    }

    /// These rows, for trees alone: it has their bins and not their values.
    pub(super) fn binned_rows(&self, rows: &[u32]) -> Self {
        Self { bins: self.bins().take(rows).into(), ..Self::new(Vec::new()) }
    }

    fn nonzero(&self) -> &[Option<Nonzero>] {
        self.nonzero.get_or_init(|| self.columns.iter().map(|column| Nonzero::of(column)).collect())
    }

    pub(super) fn bins(&self) -> &Bins {
        self.bins.get_or_init(|| Bins::new(&self.columns()))
    }
}

/// One fit. Its predictions are for the `test` rows, in order, and are probabilities for [`Family::Binary`].
#[derive(Clone, Copy)]
pub struct Task<'a> {
    pub features: &'a Features,
    pub family: Family,
    /// A value for every row of `features`. Only those of the `train` rows are read.
    pub target: &'a [f64],
    /// By row number, and positive in the `train` rows. `None` where each counts once.
    pub weights: Option<&'a [f64]>,
    /// Row numbers, ascending and without repeats.
    pub train: &'a [u32],
    pub test: &'a [u32],
}

impl Task<'_> {
    #[inline(always)]
    pub(super) fn weight(&self, row: u32) -> f64 {
        self.weights.map_or(1.0, |weights| weights[row as usize])
    }

    pub(super) fn total_weight(&self, rows: &[u32]) -> f64 {
        self.weights.map_or(rows.len() as f64, |weights| rows.iter().map(|&row| weights[row as usize]).sum())
    }

    pub(super) fn design(&self) -> Design {
        Design::new(&self.features.columns(), self.features.nonzero(), Some(self.train), self.target.len())
            .weighted(self.weights.map(|weights| gather(weights, self.train)))
    }

    /// The function's value at every row. A column that is mostly 0 costs only as much as its other rows.
    pub(super) fn linear_values(&self, linear: &Linear) -> Vec<f64> {
        let (mut dense, mut sparse) = (linear.clone(), Vec::new());
        for ((slope, &centre), nonzero) in dense.slopes.iter_mut().zip(&linear.centres).zip(self.features.nonzero()) {
            sparse.extend(nonzero.as_ref().filter(|_| centre == 0.0).map(|nonzero| (nonzero, std::mem::take(slope))));
        }
        let mut values = dense.values(&self.features.columns(), self.target.len());
        for (nonzero, slope) in sparse {
            nonzero.rows.iter().zip(&nonzero.values).for_each(|(&row, x)| values[row as usize] += slope * x);
        }
        values
    }

    /// Its predictions for the test rows.
    pub(super) fn linear_predictions(&self, linear: &Linear) -> Vec<f64> {
        let mut values = gather(&self.linear_values(linear), self.test);
        self.family.unlink_all(&mut values);
        values
    }

    /// The target's mean over the training rows, and 0 if there are none. It is exact for a constant target.
    pub(super) fn target_mean(&self) -> f64 {
        let Some(first) = self.train.first().map(|&row| self.target[row as usize]) else { return 0.0 };
        let gaps = self.train.iter().map(|&row| self.weight(row) * (self.target[row as usize] - first));
        first + gaps.sum::<f64>() / self.total_weight(self.train)
    }
}
