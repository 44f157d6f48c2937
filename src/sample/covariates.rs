//! The covariates, both as the table has them and as a model takes them.

use crate::numeric::summary::is_binary;
use crate::numeric::vector::gather;
use std::ops::Range;
use std::rc::Rc;

#[derive(Clone, Debug, Default)]
pub struct Covariates {
    /// Numbers, squares, products, gap indicators, and a 0/1 column for all but one level of each category.
    pub columns: Vec<ModelColumn>,
    pub variables: Vec<Variable>,
}

#[derive(Clone, Debug)]
pub struct ModelColumn {
    pub name: String,
    /// Shared with the table where possible, since a column can take 16 MB.
    pub values: Rc<Vec<f64>>,
}

/// A column of the table.
#[derive(Clone, Debug)]
pub struct Variable {
    pub name: String,
    /// What sentences call it.
    pub label: String,
    /// A category's levels, of which the first has no model column. Empty for a number.
    pub levels: Vec<String>,
    /// The number itself, or the other levels.
    pub columns: Range<usize>,
    /// The column that marks its gaps, which for a category follows its levels.
    pub gaps: Option<usize>,
}

/// A number, or one level of a category, as it was read.
pub struct Measure<'a> {
    pub variable: &'a Variable,
    pub level: Option<&'a str>,
    /// A gap holds a stand-in.
    pub values: Rc<Vec<f64>>,
    pub gaps: Option<&'a [f64]>,
    pub is_binary: bool,
}

impl ModelColumn {
    pub fn new(name: impl Into<String>, values: Vec<f64>) -> Self {
        Self { name: name.into(), values: Rc::new(values) }
    }
}

impl Variable {
    /// A category's columns, with that of its gaps. The first level is 1 less their sum.
    pub fn dummies(&self) -> Option<Range<usize>> {
        (!self.levels.is_empty()).then(|| self.columns.start..self.columns.end + usize::from(self.gaps.is_some()))
    }
}

impl Measure<'_> {
    pub fn name(&self) -> String {
        let label = &self.variable.label;
        self.level.map_or_else(|| label.clone(), |level| format!("{label} = {level}"))
    }

    /// The weights, with 0 in the gaps.
    pub fn where_present(&self, weights: &[f64]) -> Vec<f64> {
        self.gaps
            .map_or_else(|| weights.to_vec(), |gaps| gaps.iter().zip(weights).map(|(g, w)| (1.0 - g) * w).collect())
    }
}

impl Covariates {
    /// Numbers without gaps.
    pub fn of_numbers(columns: Vec<ModelColumn>) -> Self {
        let variable = |(at, ModelColumn { name, .. }): (usize, &ModelColumn)| Variable {
            name: name.clone(),
            label: name.clone(),
            levels: Vec::new(),
            columns: at..at + 1,
            gaps: None,
        };
        Self { variables: columns.iter().enumerate().map(variable).collect(), columns }
    }

    pub fn slices(&self) -> Vec<&[f64]> {
        self.columns.iter().map(|column| column.values.as_slice()).collect()
    }

    pub fn shared(&self) -> Vec<Rc<Vec<f64>>> {
        self.columns.iter().map(|column| column.values.clone()).collect()
    }

    /// Every number and level, in order.
    pub fn measures(&self) -> impl Iterator<Item = Measure<'_>> {
        self.variables.iter().flat_map(|variable| self.measures_of(variable))
    }

    pub fn measures_of<'a>(&'a self, variable: &'a Variable) -> impl Iterator<Item = Measure<'a>> {
        let gaps = variable.gaps.map(|column| self.columns[column].values.as_slice());
        let first_level = variable.dummies().map(|dummies| {
            let mut values = vec![1.0; self.columns.first().map_or(0, |column| column.values.len())];
            for column in &self.columns[dummies] {
                values.iter_mut().zip(column.values.iter()).for_each(|(rest, x)| *rest -= x);
            }
            Rc::new(values)
        });
        let columns = self.columns[variable.columns.clone()].iter().map(|column| column.values.clone());
        first_level.into_iter().chain(columns).enumerate().map(move |(at, values)| {
            let level = variable.levels.get(at).map(String::as_str);
            Measure { variable, level, is_binary: level.is_some() || is_binary(&values), values, gaps }
        })
    }

    /// These rows, in this order, repeats included.
    pub fn take(&self, rows: &[u32]) -> Self {
        let columns = self.columns.iter().map(|column| ModelColumn::new(&column.name, gather(&column.values, rows)));
        Self { columns: columns.collect(), variables: self.variables.clone() }
    }
}
