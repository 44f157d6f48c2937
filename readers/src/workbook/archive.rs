//! Checks a zipped workbook's size and soundness before calamine spends memory on it, and finds what calamine does not give.

use super::marks::{Marks, attribute};
use super::ods;
use crate::Result;
use memchr::memmem;
use postcal_frame::Failure;
use postcal_frame::limits::check_unpacked_size;
use quick_xml::events::{BytesStart, Event};
use std::collections::HashMap;
use std::io::{Cursor, Read};
use zip::ZipArchive;

#[derive(Default, PartialEq)]
pub enum Flavour {
    #[default]
    Unknown,
    Xlsx,
    Xlsb,
    Ods,
}

#[derive(Default)]
pub struct Survey {
    pub flavour: Flavour,
    /// By the sheet's name. An .xlsx sheet's merged cells are left to calamine.
    pub marks: HashMap<String, Marks>,
    pub may_have_merged_cells: bool,
    /// Scripts that write formulas ask Excel to calculate them on opening.
    pub awaits_calculation: bool,
}

pub fn survey(bytes: &[u8]) -> Result<Survey> {
    let mut archive = ZipArchive::new(Cursor::new(bytes))?;
    let sizes: Vec<u64> =
        (0..archive.len()).map(|index| Ok(archive.by_index_raw(index)?.size())).collect::<Result<_>>()?;
    check_unpacked_size(sizes.iter().fold(0, |sum, &size| sum.saturating_add(size)))?;
    let (mut survey, mut content) = (Survey::default(), Vec::new());
    let (mut ids, mut paths, mut hidden) = (Vec::new(), HashMap::new(), Vec::new());
    // Reading each part to its end proves its stated size and its checksum, which calamine stops short of.
    for (index, size) in sizes.into_iter().enumerate() {
        let part = archive.by_index(index)?;
        let path = String::from_utf8_lossy(part.name_raw()).to_lowercase().replace('\\', "/");
        content.clear();
        content.reserve(size as usize + 1);
        if part.take(size + 1).read_to_end(&mut content)? as u64 > size {
            return Err(Failure::damaged("a part is larger than stated"));
        }
        let has = |text: &str| memmem::find(&content, text.as_bytes()).is_some();
        match file_name(&path) {
            "workbook.bin" => survey.flavour = Flavour::Xlsb,
            "content.xml" if path == "content.xml" => {
                (survey.flavour, survey.marks) = (Flavour::Ods, ods::survey(&content)?)
            }
            "workbook.xml" => {
                survey.flavour = Flavour::Xlsx;
                visit(&content, "sheet", |tag| ids.extend(attribute(tag, "name").zip(attribute(tag, "id"))))?;
                visit(&content, "calcPr", |tag| survey.awaits_calculation = is_set(tag, "fullCalcOnLoad"))?;
            }
            "workbook.xml.rels" => {
                visit(&content, "Relationship", |tag| {
                    paths.extend(attribute(tag, "Id").zip(attribute(tag, "Target")))
                })?;
            }
            name if path.contains("worksheets/") && name.ends_with(".xml") => {
                survey.may_have_merged_cells |= has("mergeCell ");
                if has("hidden=\"1") || has("hidden=\"t") {
                    hidden.push((name.to_owned(), hidden_rows(&content)?));
                }
            }
            _ => {}
        }
    }
    for (name, marks) in hidden {
        let is_its =
            |id: &String| paths.get(id).is_some_and(|path: &String| file_name(path).eq_ignore_ascii_case(&name));
        survey.marks.extend(ids.iter().find(|(_, id)| is_its(id)).map(|(sheet, _)| (sheet.clone(), marks)));
    }
    Ok(survey)
}

fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

fn hidden_rows(sheet: &[u8]) -> Result<Marks> {
    let (mut marks, mut row) = (Marks::default(), 0u32);
    visit(sheet, "row", |tag| {
        row = attribute(tag, "r").and_then(|number| number.parse().ok()).unwrap_or(row.saturating_add(1));
        marks.hidden_rows.extend(is_set(tag, "hidden").then(|| row.saturating_sub(1)..row));
    })?;
    Ok(marks)
}

fn is_set(tag: &BytesStart, name: &str) -> bool {
    attribute(tag, name).is_some_and(|value| value == "1" || value == "true")
}

fn visit(xml: &[u8], element: &str, mut take: impl FnMut(&BytesStart)) -> Result<()> {
    let mut reader = quick_xml::Reader::from_reader(xml);
    loop {
        match reader.read_event()? {
            Event::Eof => return Ok(()),
            Event::Start(tag) | Event::Empty(tag) if tag.local_name().as_ref() == element => take(&tag),
            _ => {}
        }
    }
}
