//! Checks a zipped workbook's size and soundness before calamine spends memory on it.

use super::damaged;
use crate::table::TableError;
use crate::table::limits::{MAX_BYTES, MAX_SHEET_AREA};
use quick_xml::events::{BytesStart, Event};
use std::io::{self, BufReader, Cursor, Read};
use zip::ZipArchive;

pub enum Format {
    Xlsx,
    Xlsb,
    Ods,
}

pub fn check(bytes: &[u8]) -> Result<Format, TableError> {
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
    let mut sizes = Vec::new();
    for index in 0..archive.len() {
        sizes.push(archive.by_index_raw(index).map_err(damaged)?.size());
    }
    if sizes.iter().fold(0, |sum: u64, &size| sum.saturating_add(size)) > MAX_BYTES as u64 {
        return Err(TableError::WorkbookTooLarge);
    }
    // Reading each part to its end proves its stated size and its checksum, which calamine stops short of.
    for (index, size) in sizes.into_iter().enumerate() {
        let mut part = archive.by_index(index).map_err(damaged)?.take(size + 1);
        if io::copy(&mut part, &mut io::sink()).map_err(damaged)? > size {
            return Err(damaged("a part is larger than stated"));
        }
    }
    let has = |name: &[u8]| archive.file_names_raw().any(|path| path.to_ascii_lowercase().ends_with(name));
    if has(b"workbook.bin") {
        Ok(Format::Xlsb)
    } else if has(b"[content_types].xml") || has(b"workbook.xml") {
        Ok(Format::Xlsx)
    } else {
        let content = archive.by_name("content.xml").map_err(|_| TableError::NotATable)?;
        check_ods_area(content).map(|()| Format::Ods)
    }
}

/// The part of a sheet from its first cell to its last filled one.
#[derive(Default)]
struct Extent {
    rows_passed: u64,
    row_repeats: u64,
    columns_passed: u64,
    height: u64,
    width: u64,
}

/// OpenDocument gives repeats as counts, and calamine lays every one out, with the empty cells between.
fn check_ods_area(content: impl Read) -> Result<(), TableError> {
    let mut reader = quick_xml::Reader::from_reader(BufReader::new(content));
    let (mut buffer, mut sheet) = (Vec::new(), Extent::default());
    let (mut earlier_area, mut copies, mut text_size) = (0u64, 0u64, 0u64);
    loop {
        buffer.clear();
        let start = reader.buffer_position();
        match reader.read_event_into(&mut buffer).map_err(damaged)? {
            Event::Eof => return Ok(()),
            Event::Start(tag) | Event::Empty(tag) => match tag.name().as_ref() {
                "table:table" => earlier_area += std::mem::take(&mut sheet).area(),
                "table:table-row" => sheet.add_row(&tag),
                "table:table-cell" | "table:covered-table-cell" => copies = sheet.add_cell(&tag),
                "text:s" => text_size += copies * count(&tag, "text:c"),
                _ => {}
            },
            Event::Text(_) => text_size += copies * (reader.buffer_position() - start),
            _ => {}
        }
        if earlier_area + sheet.area() > MAX_SHEET_AREA as u64 || text_size > MAX_BYTES as u64 {
            return Err(TableError::WorkbookTooLarge);
        }
    }
}

impl Extent {
    fn area(&self) -> u64 {
        self.height.saturating_mul(self.width).min(u32::MAX.into())
    }

    fn add_row(&mut self, tag: &BytesStart) {
        self.row_repeats = count(tag, "table:number-rows-repeated");
        (self.rows_passed, self.columns_passed) = (self.rows_passed + self.row_repeats, 0);
    }

    /// How many copies of the cell there are, if it is filled.
    fn add_cell(&mut self, tag: &BytesStart) -> u64 {
        let repeats = count(tag, "table:number-columns-repeated");
        self.columns_passed += repeats;
        let is_value = |key: &str| key.starts_with("office:") || key == "table:formula";
        if !tag.attributes().flatten().any(|attribute| is_value(attribute.key.as_ref())) {
            return 0;
        }
        (self.height, self.width) = (self.rows_passed, self.width.max(self.columns_passed));
        repeats * self.row_repeats
    }
}

fn count(tag: &BytesStart, attribute: &str) -> u64 {
    let value = tag.try_get_attribute(attribute).ok().flatten();
    value.and_then(|value| value.value.parse::<u64>().ok()).map_or(1, |count| count.clamp(1, 1 << 30))
}
