//! A first pass over an OpenDocument workbook. It gives repeats as counts, and calamine lays every one out.

use super::marks::{Marks, attribute};
use crate::Result;
use calamine::Dimensions;
use postcal_frame::Failure;
use postcal_frame::limits::{MAX_SHEET_CELLS, check_unpacked_size};
use quick_xml::events::{BytesStart, Event};
use std::collections::HashMap;

/// The part of a sheet from its first cell to its last filled one.
#[derive(Default)]
struct Extent {
    name: String,
    marks: Marks,
    rows_passed: u32,
    row_repeats: u32,
    columns_passed: u32,
    height: u32,
    width: u32,
}

/// Refuses a workbook that is too large once laid out, and gives each sheet's marks.
pub fn survey(content: &[u8]) -> Result<HashMap<String, Marks>> {
    let mut reader = quick_xml::Reader::from_reader(content);
    let (mut sheet, mut marks) = (Extent::default(), HashMap::new());
    let (mut earlier_area, mut copies, mut text_size) = (0u64, 0u64, 0u64);
    loop {
        let start = reader.buffer_position();
        match reader.read_event()? {
            Event::Eof => return Ok(marks),
            Event::Start(tag) | Event::Empty(tag) => match tag.name().as_ref() {
                "table:table" => sheet.name = attribute(&tag, "name").unwrap_or_default(),
                "table:table-row" => sheet.add_row(&tag),
                "table:table-cell" | "table:covered-table-cell" => copies = sheet.add_cell(&tag),
                "text:s" => text_size += copies.saturating_mul(count(&tag, "c").into()).min(u32::MAX.into()),
                _ => {}
            },
            Event::End(tag) if tag.name().as_ref() == "table:table" => {
                earlier_area += sheet.area();
                let Extent { name, marks: own, .. } = std::mem::take(&mut sheet);
                marks.insert(name, own);
            }
            Event::Text(_) => text_size += copies * (reader.buffer_position() - start),
            _ => {}
        }
        check_unpacked_size(text_size)?;
        if earlier_area + sheet.area() > MAX_SHEET_CELLS as u64 {
            return Err(Failure::TooManyBytes);
        }
    }
}

impl Extent {
    fn area(&self) -> u64 {
        u64::from(self.height) * u64::from(self.width)
    }

    fn add_row(&mut self, tag: &BytesStart) {
        let first = self.rows_passed;
        self.row_repeats = count(tag, "number-rows-repeated");
        (self.rows_passed, self.columns_passed) = (first.saturating_add(self.row_repeats), 0);
        if attribute(tag, "visibility").is_some_and(|visibility| visibility != "visible") {
            self.marks.hidden_rows.push(first..self.rows_passed);
        }
    }

    /// How many copies of the cell there are, if it is filled.
    fn add_cell(&mut self, tag: &BytesStart) -> u64 {
        let start = (self.rows_passed - self.row_repeats, self.columns_passed);
        let repeats = count(tag, "number-columns-repeated");
        self.columns_passed = self.columns_passed.saturating_add(repeats);
        let is_value = |key: &str| key.starts_with("office:") || key == "table:formula";
        if !tag.attributes().flatten().any(|attribute| is_value(attribute.key.as_ref())) {
            return 0;
        }
        if let rows @ 2.. = count(tag, "number-rows-spanned") {
            self.marks.merged.push(Dimensions::new(start, (start.0.saturating_add(rows - 1), start.1)));
        }
        (self.height, self.width) = (self.rows_passed, self.width.max(self.columns_passed));
        u64::from(repeats) * u64::from(self.row_repeats)
    }
}

fn count(tag: &BytesStart, name: &str) -> u32 {
    attribute(tag, name).and_then(|value| value.parse::<u64>().ok()).map_or(1, |count| count.clamp(1, 1 << 30) as u32)
}
