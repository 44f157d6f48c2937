//! Finds the row of column names, below any title and notes.

use super::records::{Field, Records, sample, usual_width};
use super::{Layout, delimiter};
use crate::numeric::summary::sorted;
use crate::table::TableError;
use crate::table::cell::{is_missing, is_quantity, trim};
use std::cmp::Reverse;

const SAMPLE_ROWS: usize = 200;
const MOST_UNIT_ROWS: usize = 2;

#[derive(Clone, Copy, PartialEq)]
enum Content {
    Empty,
    Missing,
    Quantity,
    Words,
}

/// What the rows of data look like.
struct Shape {
    /// For each column, whether it holds mostly numbers or dates.
    is_numeric: Vec<bool>,
    usual_filled: usize,
}

pub fn find(text: &str, delimiter: u8) -> Result<Layout, TableError> {
    let mut records = Records::new(text, delimiter);
    if delimiter::declared(text).is_some() {
        records.row = 1;
        records.skip_line();
    }
    let rows = sample(records.clone(), SAMPLE_ROWS);
    // Without rows to go by, a fault in the first is the thing to report.
    if rows.len() < 2 {
        while records.advance(&[])? {}
        return Err(TableError::Empty);
    }
    let contents_of = |row: &Records| -> Vec<Content> {
        let of_field =
            |field: &Field| if field.number.is_nan() { content(&row.cell(field)) } else { Content::Quantity };
        row.fields.iter().map(of_field).collect()
    };
    let contents: Vec<Vec<Content>> = rows.iter().map(contents_of).collect();
    let shape = Shape::of(&contents[(rows.len() / 3).max(1)..]);
    let first_data = contents.iter().position(|row| shape.is_data(row)).unwrap_or(rows.len() - 1);
    let rank = |&index: &usize| {
        let (row, names) = (&contents[index], shape.count_over_numbers(&contents[index], Content::Words));
        let fits = row.iter().skip(shape.is_numeric.len()).all(|&cell| cell == Content::Empty);
        let is_prose = rows[index].line().starts_with('#') || rows[index].line().contains(", ");
        let leads_on = rows.get(index + 1).is_some_and(|next| next.row == rows[index].row + 1);
        (shape.is_wide(row), names, fits, names > 0 && !is_prose, names > 0 && leads_on, Reverse(index))
    };
    let index = (0..=first_data).max_by_key(rank).unwrap_or(0);
    let header = &rows[index];
    let mut names: Vec<String> = header.cells().map(|cell| trim(&cell).to_owned()).collect();
    if shape.is_data(&contents[index]) && !could_be_names(&names, &contents[index]) {
        // A header that could not be split is the likelier fault.
        while records.row < header.row && records.advance(&[])? {}
        return Err(TableError::NoHeader { row: header.row });
    }
    if has_row_names(names.len(), &rows[index + 1..]) {
        names.insert(0, String::new());
    }
    let unit_rows =
        contents[..rows.len() - 1].iter().skip(index + 1).take(MOST_UNIT_ROWS).take_while(|row| shape.is_units(row));
    let last = &rows[index + unit_rows.count()];
    Ok(Layout {
        delimiter,
        is_typed: false,
        names,
        decimals: Vec::new(),
        body_start: last.offset,
        header_row: header.row,
        last_heading_row: last.row,
        title_rows: index,
    })
}

fn content(cell: &str) -> Content {
    match trim(cell) {
        "" => Content::Empty,
        cell if is_missing(cell) => Content::Missing,
        cell if is_quantity(cell) => Content::Quantity,
        _ => Content::Words,
    }
}

fn filled(row: &[Content]) -> usize {
    row.iter().filter(|&&cell| cell != Content::Empty).count()
}

impl Shape {
    fn of(rows: &[Vec<Content>]) -> Self {
        let count = |column: usize, content| rows.iter().filter(|row| row.get(column) == Some(&content)).count();
        let width = rows.iter().map(Vec::len).max().unwrap_or(0);
        let is_numeric = (0..width).map(|column| count(column, Content::Quantity) > count(column, Content::Words));
        let filled = sorted(rows.iter().map(|row| filled(row) as f64).collect());
        Self { is_numeric: is_numeric.collect(), usual_filled: filled[filled.len() / 2] as usize }
    }

    fn is_wide(&self, row: &[Content]) -> bool {
        filled(row) * 2 > self.usual_filled
    }

    fn count_over_numbers(&self, row: &[Content], content: Content) -> usize {
        row.iter().zip(&self.is_numeric).filter(|&(&cell, &is_numeric)| is_numeric && cell == content).count()
    }

    /// Words above numbers, and not one number.
    fn is_units(&self, row: &[Content]) -> bool {
        !row.contains(&Content::Quantity) && self.count_over_numbers(row, Content::Words) >= 2
    }

    fn is_data(&self, row: &[Content]) -> bool {
        let is_label_and_value = filled(row) == 2 && self.usual_filled > 2;
        let quantities = self.count_over_numbers(row, Content::Quantity);
        self.is_wide(row) && !is_label_and_value && quantities > self.count_over_numbers(row, Content::Words)
    }
}

/// Numbers can name columns, as years and positions do, if they are whole and rise.
fn could_be_names(names: &[String], contents: &[Content]) -> bool {
    let numbers = names.iter().zip(contents).filter(|(_, content)| **content == Content::Quantity);
    let numbers: Vec<Option<u32>> = numbers.map(|(name, _)| name.parse().ok()).collect();
    numbers[0].is_some() && numbers.is_sorted_by(|left, right| left < right)
}

/// R's `write.table` puts row names first, and gives them no cell in the header.
fn has_row_names(header_width: usize, rows: &[Records]) -> bool {
    let firsts: Vec<&str> = rows.iter().map(|row| row.raw(&row.fields[0])).collect();
    let is_name = |text: &str| text.starts_with('"') || text.bytes().all(|byte| byte.is_ascii_digit());
    usual_width(rows) == header_width + 1
        && rows.iter().any(|row| row.fields.get(header_width).is_some_and(|field| row.is_filled(field)))
        && firsts.iter().enumerate().all(|(index, text)| is_name(text) && !firsts[..index].contains(text))
}
