//! The sample as an analyst sees it, whether it was read or simulated.

use crate::numeric::regression::Family;
use crate::numeric::summary::is_binary;
use crate::numeric::vector::{gather, sum};
use std::ops::Range;
use std::rc::Rc;

/// Equally long columns of finite numbers.
#[derive(Clone, Debug)]
pub struct Observed {
    /// 1 for treated rows and 0 for controls.
    pub treatment: Vec<f64>,
    pub outcome: Vec<f64>,
    pub covariates: Covariates,
}

/// The model's columns: numbers, squares, gap indicators, and a 0/1 column for all but one level of each category.
#[derive(Clone, Debug, Default)]
pub struct Covariates {
    pub columns: Vec<Covariate>,
    pub categories: Vec<Category>,
}

#[derive(Clone, Debug)]
pub struct Covariate {
    pub name: String,
    /// Shared with the table where possible, since a column can take 16 MB.
    pub values: Rc<Vec<f64>>,
}

/// The level of a category that has no column, and the columns of its other levels.
#[derive(Clone, Debug)]
pub struct Category {
    pub name: String,
    pub reference_name: String,
    pub columns: Range<usize>,
}

impl Covariate {
    pub fn new(name: impl Into<String>, values: Vec<f64>) -> Self {
        Self { name: name.into(), values: Rc::new(values) }
    }
}

impl Covariates {
    pub fn slices(&self) -> Vec<&[f64]> {
        self.columns.iter().map(|column| column.values.as_slice()).collect()
    }

    /// These rows, in this order, repeats included.
    pub fn take(&self, rows: &[u32]) -> Self {
        let columns = self.columns.iter().map(|column| Covariate::new(&column.name, gather(&column.values, rows)));
        Self { columns: columns.collect(), categories: self.categories.clone() }
    }
}

impl Observed {
    pub fn row_count(&self) -> usize {
        self.treatment.len()
    }

    pub fn treated_count(&self) -> usize {
        sum(&self.treatment) as usize
    }

    pub fn outcome_family(&self) -> Family {
        if is_binary(&self.outcome) { Family::Binary } else { Family::Continuous }
    }

    /// These rows, in this order, repeats included.
    pub fn take(&self, rows: &[u32]) -> Self {
        let (treatment, outcome) = (gather(&self.treatment, rows), gather(&self.outcome, rows));
        Self { treatment, outcome, covariates: self.covariates.take(rows) }
    }
}
