//! CSV that any program can read, and that no spreadsheet will run.

use super::cell::number::{self, POINT};
use super::cell::{fold, trim};
use super::column::{Cell, Content, Spelling};
use super::{Source, Table, slips};
use std::collections::HashSet;

/// Without it, Excel takes UTF-8 for a legacy encoding.
const BYTE_ORDER_MARK: &str = "\u{feff}";

struct Writer(csv::Writer<Vec<u8>>);

pub fn write_csv(rows: impl IntoIterator<Item = Vec<String>>) -> Vec<u8> {
    let mut writer = Writer::new();
    for row in rows {
        row.iter().for_each(|cell| writer.text(cell));
        writer.end_row();
    }
    writer.finish()
}

/// The table's rows and columns, then the `added` ones, which have a value for each of `used_rows`.
pub fn write_rows(table: &Table, used_rows: &[u32], added: &[(&str, &[f64])]) -> Vec<u8> {
    let is_spacer = |source: &Source| source.content() == Content::Empty && table.names.is_unnamed(source.index);
    let sources: Vec<Source> = table.sources().filter(|source| !is_spacer(source)).collect();
    let mut positions = vec![None; table.row_count()];
    used_rows.iter().zip(0u32..).for_each(|(&row, position)| positions[row as usize] = Some(position));

    let (mut writer, mut digits) = (Writer::new(), String::new());
    let names = free_names(table.names(), added);
    sources.iter().for_each(|source| writer.text(&names[source.index]));
    added.iter().for_each(|(name, _)| writer.text(name));
    writer.end_row();
    let mut columns: Vec<_> = sources.iter().map(|source| (source.column, source.column.cells())).collect();
    for (row, position) in positions.into_iter().enumerate() {
        for (column, cells) in &mut columns {
            digits.clear();
            match cells.next().unwrap_or(Cell::Missing) {
                Cell::Missing => writer.bare(if column.is_na(row) { "NA" } else { "" }),
                Cell::Text(text) => writer.text(text),
                cell if column.content == Content::Labels => writer.text(&column.spell(cell)),
                Cell::Number(value, Spelling::Typed(text)) if !slips::is_code(text) => {
                    writer.number(value, &mut digits)
                }
                cell => {
                    cell.append_to(&mut digits);
                    writer.bare(&digits);
                }
            }
        }
        for (_, values) in added {
            let value = position.and_then(|position| values.get(position as usize)).filter(|value| value.is_finite());
            writer.number(value.copied().unwrap_or(f64::NAN), &mut digits);
        }
        writer.end_row();
    }
    writer.finish()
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
    fn new() -> Self {
        // Some spreadsheets split on semicolons. Calling that the comment mark has the library quote it.
        Self(csv::WriterBuilder::new().flexible(true).comment(Some(b';')).from_writer(BYTE_ORDER_MARK.into()))
    }

    /// Empty for NaN.
    fn number(&mut self, value: f64, digits: &mut String) {
        digits.clear();
        if !value.is_nan() {
            number::append(digits, value);
        }
        self.bare(digits);
    }

    /// Others split on tabs, so what follows one is guarded too.
    fn text(&mut self, text: &str) {
        let is_formula = |part: &str| {
            let start = trim(part);
            start.starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠'])
                && number::plain(start, Some(POINT)).is_none()
        };
        if !text.split('\t').any(is_formula) {
            return self.bare(text);
        }
        let guarded = |part: &str| if is_formula(part) { format!("'{part}") } else { part.to_owned() };
        self.bare(&text.split('\t').map(guarded).collect::<Vec<_>>().join("\t"));
    }

    fn bare(&mut self, text: &str) {
        self.0.write_field(text).expect("memory takes any bytes");
    }

    fn end_row(&mut self) {
        self.0.write_record(None::<&str>).expect("memory takes any bytes");
    }

    fn finish(self) -> Vec<u8> {
        self.0.into_inner().expect("memory takes any bytes")
    }
}
