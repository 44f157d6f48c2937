//! Finds the column names, below any title and notes.

use super::Layout;
use super::row::{Look, Row, usual_width};
use crate::table::TableError;
use crate::table::names::Heading;
use std::cmp::Reverse;
use std::collections::HashMap;

const MOST_ROWS_BELOW: usize = 2;

/// What the rows of data look like.
struct Shape {
    /// For each column, whether it holds mostly numbers or dates.
    is_numeric: Vec<bool>,
    usual_filled: usize,
}

pub fn find(rows: &[Row]) -> Result<Layout, TableError> {
    if rows.len() < 2 {
        return Err(TableError::Empty);
    }
    let looks: Vec<Vec<Look>> = rows.iter().map(|row| row.entries.iter().map(|entry| entry.look()).collect()).collect();
    let shape = Shape::of(&looks[(rows.len() / 3).max(1)..]);
    let first_data = looks.iter().position(|row| shape.is_data(row)).unwrap_or(rows.len() - 1);
    let leads_on = |index: usize| rows.get(index + 1).is_some_and(|next| next.number == rows[index].number + 1);
    let is_prose = |index: usize| rows[index].line.is_some_and(|line| line.starts_with('#') || line.contains(", "));
    let rank = |&index: &usize| {
        let (row, names) = (&looks[index], shape.count_over_numbers(&looks[index], Look::Words));
        let fits = row.iter().skip(shape.is_numeric.len()).all(|&cell| cell == Look::Empty);
        let is_unique = distinct(&rows[index].texts()).values().all(|&count| count == 1);
        (
            shape.is_wide(row),
            names,
            fits,
            names > 0 && !is_prose(index),
            names > 0 && leads_on(index),
            names > 0 && is_unique,
            Reverse(index),
        )
    };
    let index = (0..=first_data).max_by_key(rank).unwrap_or(0);
    let mut header = rows[index].texts();
    if shape.is_data(&looks[index]) && !could_be_names(&header, &looks[index]) {
        return Err(TableError::NoHeader { row: rows[index].number });
    }
    // The row above is part of the header if it stands over several columns, as a title does not.
    let is_part = |&above: &usize| {
        let row = &looks[above];
        leads_on(above)
            && row.len() == header.len()
            && filled(row) > 1
            && !row.contains(&Look::Quantity)
            && !is_prose(above)
    };
    let above = index.checked_sub(1).filter(is_part);
    let below = (index + 1..rows.len() - 1)
        .take(MOST_ROWS_BELOW)
        .take_while(|&row| shape.continues(&looks[row], &looks[index]));
    let mut headings = match (above, below.clone().next()) {
        (Some(above), None) => headings(&rows[above].texts(), &header, false),
        (_, below) => headings(&header, &below.map_or_else(Vec::new, |row| rows[row].texts()), true),
    };
    if has_row_names(header.len(), &rows[index + 1..]) {
        header.insert(0, String::new());
        headings.insert(0, Heading::default());
    }
    Ok(Layout {
        headings,
        decimals: Vec::new(),
        header,
        header_row: rows[index].number,
        last_heading_row: rows[below.last().unwrap_or(index)].number,
        title_rows: above.unwrap_or(index),
    })
}

/// How often each name comes.
fn distinct(names: &[String]) -> HashMap<&str, usize> {
    let mut counts = HashMap::new();
    names.iter().filter(|name| !name.is_empty()).for_each(|name| *counts.entry(name.as_str()).or_default() += 1);
    counts
}

/// Each column takes its name from the main row, unless that leaves it out, repeats it, or names a group of columns.
fn headings(top: &[String], bottom: &[String], is_top_main: bool) -> Vec<Heading> {
    let (counts, mut group) = ([distinct(top), distinct(bottom)], "");
    let cells = |column: usize| [top, bottom].map(|row| row.get(column).map_or("", String::as_str));
    let heading = |column: usize| {
        let ([over, under], [next_over, next_under]) = (cells(column), cells(column + 1));
        // The name of a group stands over its first column.
        group = if over.is_empty() { group } else { over };
        let is_in_group = over.is_empty() || (next_over.is_empty() && !next_under.is_empty());
        let order = if is_top_main && !is_in_group { [0, 1] } else { [1, 0] };
        let is_unique = |&row: &usize| counts[row].get(cells(column)[row]) == Some(&1) && (row == 1 || !is_in_group);
        let name = match order.into_iter().find(is_unique) {
            Some(row) => cells(column)[row].to_owned(),
            None if under.is_empty() || under == over => over.to_owned(),
            None => format!("{group} {under}").trim().to_owned(),
        };
        let mut other_names = Vec::from([over, under].map(str::to_owned));
        other_names.retain(|other| !other.is_empty() && *other != name);
        Heading { name, other_names }
    };
    (0..if is_top_main { top.len() } else { bottom.len() }).map(heading).collect()
}

fn filled(row: &[Look]) -> usize {
    row.iter().filter(|&&cell| cell != Look::Empty).count()
}

impl Shape {
    fn of(rows: &[Vec<Look>]) -> Self {
        let count = |column: usize, look| rows.iter().filter(|row| row.get(column) == Some(&look)).count();
        let width = rows.iter().map(Vec::len).max().unwrap_or(0);
        let is_numeric = (0..width).map(|column| count(column, Look::Quantity) > count(column, Look::Words));
        let mut filled: Vec<usize> = rows.iter().map(|row| filled(row)).collect();
        filled.sort_unstable();
        Self { is_numeric: is_numeric.collect(), usual_filled: filled[filled.len() / 2] }
    }

    fn is_wide(&self, row: &[Look]) -> bool {
        filled(row) * 2 > self.usual_filled
    }

    fn count_over_numbers(&self, row: &[Look], look: Look) -> usize {
        row.iter().zip(&self.is_numeric).filter(|&(&cell, &is_numeric)| is_numeric && cell == look).count()
    }

    /// Words above numbers, and not one number. One word is enough where the header has left a name out.
    fn continues(&self, row: &[Look], header: &[Look]) -> bool {
        let names_a_column = (0..row.len().min(header.len()).min(self.is_numeric.len()))
            .any(|column| self.is_numeric[column] && (header[column], row[column]) == (Look::Empty, Look::Words));
        !row.contains(&Look::Quantity) && (names_a_column || self.count_over_numbers(row, Look::Words) >= 2)
    }

    fn is_data(&self, row: &[Look]) -> bool {
        let is_label_and_value = filled(row) == 2 && self.usual_filled > 2;
        let quantities = self.count_over_numbers(row, Look::Quantity);
        self.is_wide(row) && !is_label_and_value && quantities > self.count_over_numbers(row, Look::Words)
    }
}

/// Numbers can name columns, as years and positions do, if they are whole and rise.
fn could_be_names(names: &[String], looks: &[Look]) -> bool {
    let numbers = names.iter().zip(looks).filter(|(_, look)| **look == Look::Quantity);
    let numbers: Vec<Option<u32>> = numbers.map(|(name, _)| name.parse().ok()).collect();
    numbers[0].is_some() && numbers.is_sorted_by(|left, right| left < right)
}

/// R's `write.table` puts row names first, and gives them no cell in the header.
fn has_row_names(header_width: usize, rows: &[Row]) -> bool {
    let firsts: Vec<String> = rows.iter().map(|row| row.entries[0].text().into_owned()).collect();
    let is_name = |(row, text): (&Row, &String)| {
        row.line.is_some_and(|line| line.starts_with('"')) || text.bytes().all(|byte| byte.is_ascii_digit())
    };
    usual_width(rows) == header_width + 1
        && rows.iter().any(|row| row.filled().any(|(position, _)| position == header_width))
        && rows.iter().zip(&firsts).all(is_name)
        && distinct(&firsts).len() == firsts.len()
}
