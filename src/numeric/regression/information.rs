//! The information matrix of a logistic fit with any number of classes, for Newton steps and sandwich errors.

use super::Linear;
use super::column::{Column, padded};
use super::design::Design;
use crate::numeric::cholesky::Cholesky;
use crate::numeric::vector::{map_lanes, sum, sum_lanes};

pub struct Information {
    /// Its columns' values are dropped, since they are as large as the table.
    design: Design,
    factor: Cholesky,
}

impl Information {
    /// `chances` are the fitted ones of every class but the first.
    pub fn new(columns: &[&[f64]], chances: &[&[f64]], weights: &[f64]) -> Self {
        let mut design = Design::new(columns, &[], None, weights.len());
        let factor = factor(&design, chances, weights);
        design.columns.iter_mut().for_each(|column| (column.rows, column.values) = (None, Vec::new()));
        Self { design, factor }
    }

    /// Of weighted least squares, where each column's ridge penalty is this share of its centred sum of squares.
    pub fn of_ridge(columns: &[&[f64]], weights: &[f64], ridges: &[f64]) -> Self {
        let mut design = Design::new(columns, &[], None, weights.len());
        let (mut gram, width) = (design.gram(&padded(weights.to_vec(), 0.0)), design.width());
        for (at, column) in design.columns.iter().enumerate().skip(1) {
            gram[at * (width + 1)] += ridges[column.source] * (gram[at * (width + 1)] - gram[at] * gram[at] / gram[0]);
        }
        design.columns.iter_mut().for_each(|column| (column.rows, column.values) = (None, Vec::new()));
        Self { design, factor: Cholesky::new(gram, width) }
    }

    /// For each of those classes, the linear function whose coefficients are its part of `H⁻¹ Xᵀ loads`. `columns` are
    /// those of the fit.
    pub fn solve(&self, columns: &[&[f64]], loads: &[Vec<f64>]) -> Vec<Linear> {
        self.functions(&Vec::from_iter(loads.iter().flat_map(|loads| self.totals(columns, loads))))
    }

    /// `Xᵀ loads`, for the columns of the fit or for other values of them.
    pub fn totals(&self, columns: &[&[f64]], loads: &[f64]) -> Vec<f64> {
        let total = |column: &Column| {
            sum_lanes([columns[column.source], loads], |[x, load]| (x - column.centre) * column.factor * load)
        };
        [sum(loads)].into_iter().chain(self.design.columns[1..].iter().map(total)).collect()
    }

    /// The linear functions whose coefficients are `H⁻¹ totals`.
    pub fn functions(&self, totals: &[f64]) -> Vec<Linear> {
        self.factor.solve(totals).chunks(self.design.width()).map(|part| self.design.linear(part)).collect()
    }
}

/// The matrix has a block for each pair of classes.
pub(super) fn factor(design: &Design, chances: &[&[f64]], weights: &[f64]) -> Cholesky {
    let (width, size) = (design.width(), design.width() * chances.len());
    let mut matrix = vec![0.0; size * size];
    for (k, l) in (0..chances.len()).flat_map(|k| (0..=k).map(move |l| (k, l))) {
        let curvatures = map_lanes([chances[k], chances[l], weights], |[p, q, w]| w * p * (f64::from(k == l) - q));
        for (i, row) in design.gram(&padded(curvatures, 0.0)).chunks(width).enumerate() {
            matrix[(k * width + i) * size + l * width..][..width].copy_from_slice(row);
        }
    }
    Cholesky::new(matrix, size)
}
