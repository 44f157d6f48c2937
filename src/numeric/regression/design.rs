//! The fitted rows of the columns that vary, behind a column of ones.

use super::Linear;
use super::column::{Column, Nonzero, padded, thinned};
use super::kernels::{add_combination, add_gram, blocks};
use crate::numeric::vector::{dot, sum};
use std::array::from_fn;
use std::cell::LazyCell;
use std::ops::Range;

pub struct Design {
    /// The ones, the dense columns, and then the sparse ones. Coefficients are in this order.
    pub columns: Vec<Column>,
    pub dense_count: usize,
    pub row_count: usize,
    /// What each row counts for, padded with 0. `None` where each counts once.
    pub row_weights: Option<Vec<f64>>,
    source_count: usize,
}

impl Design {
    /// `nonzero` is what is known of each source, or is empty. With it, `rows` must ascend without repeats.
    pub fn new(sources: &[&[f64]], nonzero: &[Option<Nonzero>], rows: Option<&[u32]>, all_rows: usize) -> Self {
        let row_count = rows.map_or(all_rows, <[u32]>::len);
        let places = LazyCell::new(|| {
            let mut places = vec![u32::MAX; all_rows];
            (0..row_count).for_each(|place| places[rows.map_or(place, |rows| rows[place] as usize)] = place as u32);
            places
        });
        let among_rows = |known: &Nonzero| {
            let entries = known.rows.iter().map(|&row| places[row as usize]).zip(known.values.iter().copied());
            entries.filter(|&(place, _)| place != u32::MAX).unzip()
        };
        let varying = sources.iter().enumerate().filter_map(|(source, values)| {
            Column::with_shortcut(source, values, rows, &|| nonzero.get(source)?.as_ref().map(among_rows))
        });
        let (sparse, mut columns): (Vec<_>, _) = varying.partition(|column| column.rows.is_some());
        columns.insert(0, Column::ones(row_count));
        let dense_count = columns.len();
        columns.extend(sparse);
        Self { columns, dense_count, row_count, row_weights: None, source_count: sources.len() }
    }

    /// `weights` are those of its own rows.
    pub fn weighted(mut self, weights: Option<Vec<f64>>) -> Self {
        self.row_weights = weights.map(|weights| padded(weights, 0.0));
        if let Some(weights) = &self.row_weights {
            let total = sum(weights);
            for column in &mut self.columns[1..] {
                column.mean = column.dot(weights) / total;
                column.sd = (column.weighted_square(weights) / total - column.mean * column.mean).max(0.0).sqrt();
            }
        }
        self
    }

    pub fn total_weight(&self) -> f64 {
        self.row_weights.as_deref().map_or(self.row_count as f64, sum)
    }

    /// The weighted mean of a value for each of its rows, and 0 if there are none.
    pub fn mean(&self, values: &[f64]) -> f64 {
        let total = self.row_weights.as_ref().map_or_else(|| sum(values), |weights| dot(values, weights));
        if self.row_count == 0 { 0.0 } else { total / self.total_weight() }
    }

    pub fn thinned(&self) -> Self {
        let columns: Vec<Column> = self.columns.iter().map(Column::thinned).collect();
        let row_weights = self.row_weights.as_deref().map(thinned);
        Self { row_count: sum(&columns[0].values) as usize, columns, row_weights, ..*self }
    }

    pub fn keep_only_ones(&mut self) {
        self.columns.truncate(1);
        self.dense_count = 1;
    }

    pub fn width(&self) -> usize {
        self.columns.len()
    }

    pub fn stored_values(&self) -> usize {
        self.columns.iter().map(|column| column.values.len()).sum()
    }

    /// `values += X coefficients`.
    pub fn add_combination(&self, values: &mut [f64], coefficients: &[f64]) {
        self.add_sparse_part(values, coefficients);
        for block in blocks(values.len()) {
            self.add_dense_part(&mut values[block.clone()], coefficients, &block);
        }
    }

    pub(super) fn add_sparse_part(&self, values: &mut [f64], coefficients: &[f64]) {
        let terms = self.columns.iter().zip(coefficients).skip(self.dense_count);
        terms.filter(|(_, factor)| **factor != 0.0).for_each(|(column, &factor)| column.add_to(values, factor));
    }

    pub(super) fn add_dense_part(&self, values: &mut [f64], coefficients: &[f64], block: &Range<usize>) {
        add_combination(values, &self.columns[..self.dense_count], coefficients, block);
    }

    /// `Xᵀ diag(weights) X`, row by row.
    pub fn gram(&self, weights: &[f64]) -> Vec<f64> {
        let (width, dense) = (self.width(), &self.columns[..self.dense_count]);
        let mut gram = vec![0.0; width * width];
        let is_even = weights[..self.row_count].iter().all(|&weight| weight == weights[0]);
        for block in blocks(weights.len()) {
            add_gram(&mut gram, width, dense, (!is_even).then_some(weights), &block);
        }
        if let Some(weight) = weights.first().filter(|_| is_even) {
            gram.iter_mut().for_each(|cell| *cell *= weight);
        }
        if dense.len() < width {
            self.fill_sparse_rows(&mut gram, weights);
        }
        for i in 0..width {
            (0..i).for_each(|j| gram[j * width + i] = gram[i * width + j]);
        }
        gram
    }

    fn fill_sparse_rows(&self, gram: &mut [f64], weights: &[f64]) {
        let (dense, sparse) = self.columns.split_at(self.dense_count);
        let by_row = SparseRows::new(sparse, self.row_count);
        let mut next = by_row.starts.clone();
        for (column, products) in sparse.iter().zip(gram.chunks_exact_mut(self.width()).skip(dense.len())) {
            let rows = column.rows.as_deref().unwrap_or_default();
            let weighted: Vec<f64> = entries(column).map(|(row, x)| x * weights[row]).collect();
            let (with_dense, with_sparse) = products.split_at_mut(dense.len());
            for (products, group) in with_dense.chunks_mut(4).zip(dense.chunks(4)) {
                let four = gathered_dots(rows, &weighted, from_fn(|k| &group[k % group.len()].values[..]));
                products.copy_from_slice(&four[..group.len()]);
            }
            by_row.add_earlier(with_sparse, rows, &weighted, &mut next);
        }
    }

    /// The function of the given columns that has these coefficients on the stored ones.
    pub fn linear(&self, coefficients: &[f64]) -> Linear {
        let (mut centres, mut slopes) = (vec![0.0; self.source_count], vec![0.0; self.source_count]);
        for (column, coefficient) in self.columns.iter().zip(coefficients).skip(1) {
            (centres[column.source], slopes[column.source]) = (column.centre, coefficient * column.factor);
        }
        Linear { level: coefficients[0], centres, slopes }
    }
}

/// A sparse column's rows and values.
pub fn entries(column: &Column) -> impl Iterator<Item = (usize, f64)> + Clone {
    let rows = column.rows.as_deref().unwrap_or_default();
    rows.iter().map(|&row| row as usize).zip(column.values.iter().copied())
}

/// The dot products of a sparse column with four dense ones.
#[inline(never)]
fn gathered_dots(rows: &[u32], values: &[f64], dense: [&[f64]; 4]) -> [f64; 4] {
    let dense = dense.map(|column| &column[..dense[0].len()]);
    rows.iter().zip(values).fold([0.0; 4], |sums, (&row, x)| from_fn(|k| sums[k] + x * dense[k][row as usize]))
}

/// Sparse columns listed by row, so that their products cost only as much as the pairs that share a row.
struct SparseRows {
    starts: Vec<u32>,
    /// Each row's column numbers, ascending, and values.
    cells: Vec<(u32, f64)>,
}

impl SparseRows {
    #[inline(never)]
    fn new(columns: &[Column], row_count: usize) -> Self {
        let mut starts = vec![0; row_count + 1];
        columns.iter().for_each(|column| entries(column).for_each(|(row, _)| starts[row] += 1));
        (1..=row_count).for_each(|row| starts[row] += starts[row - 1]);
        let mut cells = vec![(0, 0.0); starts[row_count] as usize];
        for (index, column) in columns.iter().enumerate().rev() {
            for (row, x) in entries(column) {
                starts[row] -= 1;
                cells[starts[row] as usize] = (index as u32, x);
            }
        }
        Self { starts, cells }
    }

    /// Adds a column's products with itself and those before it. `next` tracks each row's place, column after column.
    #[inline(never)]
    fn add_earlier(&self, products: &mut [f64], rows: &[u32], values: &[f64], next: &mut [u32]) {
        for (row, x) in rows.iter().map(|&row| row as usize).zip(values) {
            next[row] += 1;
            for &(column, y) in &self.cells[self.starts[row] as usize..next[row] as usize] {
                products[column as usize] += x * y;
            }
        }
    }
}
