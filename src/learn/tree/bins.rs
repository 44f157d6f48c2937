//! A sample's columns, binned.

use super::column::BinnedColumn;
use super::histogram::Layout;
use crate::numeric::vector::gather;
use std::cell::OnceCell;

/// The columns that vary, binned.
pub struct Bins {
    pub columns: Vec<BinnedColumn>,
    layout: OnceCell<Layout>,
}

impl Bins {
    pub fn new(columns: &[&[f64]]) -> Self {
        Self {
            columns: columns.iter().filter_map(|values| BinnedColumn::new(values)).collect(),
            layout: OnceCell::new(),
        }
    }

    /// The same bins, with only these rows.
    pub fn take(&self, rows: &[u32]) -> Self {
        let take =
            |column: &BinnedColumn| BinnedColumn { codes: gather(&column.codes, rows), rare_rows: None, ..*column };
        Self { columns: self.columns.iter().map(take).collect(), layout: OnceCell::new() }
    }

    pub fn layout(&self) -> &Layout {
        self.layout.get_or_init(|| Layout::new(&self.columns))
    }
}
