//! What a table holds, for choosing the roles of its columns.

use super::Source;
use super::column::Content;
use super::store::Origin;
use super::{Table, TableError};
use crate::words::excerpt;
use serde::Serialize;

const MOST_DISTINCT: usize = 100;
const SHOWN_LEVELS: usize = 30;
const EXAMPLE_ROWS: usize = 5;

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Preview {
    /// Empty unless the file can hold several tables.
    pub sheets: Vec<String>,
    pub sheet: Option<String>,
    /// Set if the text is not UTF-8, and its encoding had to be guessed.
    pub guessed_encoding: Option<String>,
    pub rows: usize,
    pub columns: Vec<ColumnPreview>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ColumnPreview {
    pub name: String,
    /// The variable label, in files that have them.
    pub label: Option<String>,
    pub kind: ColumnKind,
    pub missing: usize,
    /// The first few in order. Empty if there are too many to count.
    pub levels: Vec<String>,
    pub examples: Vec<String>,
    /// The refusal that naming the column as a covariate would give.
    pub problem: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum ColumnKind {
    Number,
    /// Two values, whether numbers or labels.
    Binary,
    Category,
    Date,
    /// Left out by `*`.
    Identifier,
    Empty,
    /// Numbers or dates, with cells that are neither.
    Mixed,
}

impl Table {
    pub fn preview(&self) -> Preview {
        let rows = self.all_rows();
        let is_spacer =
            |source: &Source| source.column.content == Content::Empty && self.names.is_unnamed(source.index);
        let columns =
            self.sources().filter(|source| !is_spacer(source)).map(|source| describe(&source, &rows)).collect();
        let Origin { sheets, sheet, guessed_encoding } = self.origin.clone();
        Preview { sheets, sheet, guessed_encoding, rows: self.row_count(), columns }
    }
}

fn describe(source: &Source, rows: &[u32]) -> ColumnPreview {
    let (table, column) = (source.table, source.column);
    let (levels, is_complete) = source.levels_up_to(MOST_DISTINCT);
    let labels = is_complete.then_some(levels.labels);
    let distinct = labels.as_ref().map_or(MOST_DISTINCT, Vec::len);
    let problem = match column.content {
        Content::Labels if distinct < MOST_DISTINCT.min(rows.len()) => source.check_for_measurements().err(),
        Content::Labels => source.check_for_measurements().and_then(|()| source.levels(rows)).err(),
        _ => source.covariate_numbers().and_then(|values| source.check_size(&values, rows)).err(),
    };
    let kind = match column.content {
        Content::Empty => ColumnKind::Empty,
        _ if source.is_identifier() => ColumnKind::Identifier,
        _ if matches!(problem, Some(TableError::StrayText(_) | TableError::MeasurementsAsText(_))) => ColumnKind::Mixed,
        _ if distinct == 2 => ColumnKind::Binary,
        Content::Numbers => ColumnKind::Number,
        Content::Dates => ColumnKind::Date,
        Content::Labels => ColumnKind::Category,
    };
    let example = |(row, cell)| if column.is_na(row) { "NA".to_owned() } else { excerpt(&column.spell(cell)) };
    ColumnPreview {
        name: source.full_name().to_owned(),
        label: column.coding.label.clone(),
        kind,
        missing: column.missing,
        levels: labels.iter().flatten().take(SHOWN_LEVELS).cloned().collect(),
        examples: column.cells().take(EXAMPLE_ROWS).enumerate().map(example).collect(),
        problem: table.names.find(source.full_name()).err().or(problem).map(|error| error.to_string()),
    }
}
