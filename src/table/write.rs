//! CSV that any program can read, and that no spreadsheet will run.

use super::cell::number::{self, COMMA, POINT};
use super::cell::{fold, plain, trim};
use super::column::Content;
use super::file::{Body, File};
use super::{ReadOptions, Table, TableError};
use std::collections::HashSet;

/// How a column's cells are written back.
#[derive(Clone, Copy)]
enum Style {
    AsTyped,
    /// With a decimal point and nothing else, given the mark that they were read with.
    Numbers(Option<u8>),
}

#[derive(Default)]
struct Writer {
    text: String,
    is_in_row: bool,
}

pub fn write_csv(rows: impl IntoIterator<Item = Vec<String>>) -> Vec<u8> {
    let mut writer = Writer::default();
    for row in rows {
        row.iter().for_each(|cell| writer.cell(cell));
        writer.end_row();
    }
    writer.text.into_bytes()
}

/// The file's rows and columns, then the `added` ones, which have a value for each of `used_rows`.
pub fn write_rows(
    bytes: &[u8],
    options: &ReadOptions,
    used_rows: &[u32],
    added: &[(&str, &[f64])],
) -> Result<Vec<u8>, TableError> {
    let file = File::open(bytes, options, &mut |_| {})?;
    let table = Table::from_file(&file, &mut |_| {})?;
    let styles = table.describe_columns(|source| match source.column.content {
        Content::Empty if file.layout.names[source.index].is_empty() => None,
        Content::Numbers if !source.is_identifier() => Some((source.index, Style::Numbers(source.column.decimal))),
        _ => Some((source.index, Style::AsTyped)),
    });
    let columns: Vec<(usize, Style)> = styles.into_iter().flatten().collect();
    let mut positions = vec![None; table.row_count()];
    drop(table);
    for (position, &row) in (0u32..).zip(used_rows) {
        if let Some(slot) = positions.get_mut(row as usize) {
            *slot = Some(position);
        }
    }

    let mut writer = Writer::default();
    writer.text.reserve(file.text.len() + used_rows.len() * added.len() * 20);
    let names = free_names(&file.layout.names, added);
    columns.iter().for_each(|&(index, _)| writer.cell(&names[index]));
    added.iter().for_each(|(name, _)| writer.cell(name));
    writer.end_row();
    let mut body = Body::new(&file.text, &file.layout);
    for position in positions {
        body.advance()?;
        writer.own_cells(&body, &columns);
        for (_, values) in added {
            writer.number(position.and_then(|position| values.get(position as usize).copied()));
        }
        writer.end_row();
    }
    Ok(writer.text.into_bytes())
}

/// The user's column names, changed where an added column has the same.
fn free_names(names: &[String], added: &[(&str, &[f64])]) -> Vec<String> {
    let added: HashSet<String> = added.iter().map(|(name, _)| fold(name)).collect();
    let taken: HashSet<String> = names.iter().map(|name| fold(name)).chain(added.iter().cloned()).collect();
    let free = |name: &String| {
        let mut name = name.clone();
        if added.contains(&fold(&name)) {
            while taken.contains(&fold(&name)) {
                name += "_original";
            }
        }
        name
    };
    names.iter().map(free).collect()
}

impl Writer {
    #[inline(never)]
    fn own_cells(&mut self, body: &Body, columns: &[(usize, Style)]) {
        for &(index, style) in columns {
            let Some(field) = body.records.fields.get(index) else {
                self.bare("");
                continue;
            };
            let raw = body.records.raw(field);
            if !field.number.is_nan() && !raw.bytes().any(|byte| byte == COMMA) {
                self.bare(raw);
                continue;
            }
            let cell = body.records.cell(field);
            let value = match style {
                // Digits alone stay as they are, to keep leading zeros and long keys.
                Style::Numbers(_) if cell.bytes().all(|byte| byte.is_ascii_digit()) => None,
                Style::Numbers(_) if !field.number.is_nan() => Some(field.number),
                Style::Numbers(decimal) => number::read(trim(&cell)).value(decimal).filter(|value| value.is_finite()),
                Style::AsTyped => None,
            };
            if value.is_some() { self.number(value) } else { self.cell(&cell) }
        }
    }

    fn number(&mut self, value: Option<f64>) {
        self.bare("");
        if let Some(value) = value.filter(|value| value.is_finite()) {
            number::append(&mut self.text, value);
        }
    }

    fn cell(&mut self, text: &str) {
        let start = trim(text);
        let is_formula =
            start.starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']) || text.starts_with(['\t', '\r']);
        let is_number = || plain::parse(start.strip_prefix('+').unwrap_or(start), POINT).is_some();
        let guard = if is_formula && !is_number() { "'" } else { "" };
        // Semicolons and tabs are quoted too, since some spreadsheets split on them.
        if text.contains([',', '"', '\n', '\r', ';', '\t']) {
            self.bare(&format!("\"{guard}{}\"", text.replace('"', "\"\"")));
        } else {
            self.bare(guard);
            self.text += text;
        }
    }

    fn bare(&mut self, text: &str) {
        if std::mem::replace(&mut self.is_in_row, true) {
            self.text.push(',');
        }
        self.text += text;
    }

    fn end_row(&mut self) {
        self.text.push('\n');
        self.is_in_row = false;
    }
}
