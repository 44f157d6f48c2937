//! A file's bytes to named columns of cells.

mod block;
mod body;
mod decimal;
mod delimiter;
mod header;
mod records;
mod workbook;

pub use block::{Block, unquoted};
pub use body::{Body, RowNumbers};
pub use decimal::Decimal;

use super::limits::check_file_size;
use super::{ReadOptions, TableError};
use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use records::{NO_MARK, Records};
use std::borrow::Cow;

/// A table as delimited text, and where its parts lie. A workbook's sheet is turned into such text.
pub struct File<'a> {
    pub text: Cow<'a, str>,
    pub layout: Layout,
    pub sheets: Vec<String>,
    pub sheet: Option<String>,
}

#[derive(Clone)]
pub struct Layout {
    delimiter: u8,
    /// From a workbook, whose numbers have a decimal point whatever its text cells have.
    is_typed: bool,
    /// Empty for a column without a name.
    pub names: Vec<String>,
    pub decimals: Vec<Decimal>,
    /// The offset of the text below the headings.
    body_start: usize,
    pub header_row: u32,
    /// Past `header_row` if rows of units or descriptions follow the names.
    pub last_heading_row: u32,
    /// Rows above the header that hold a title or notes.
    pub title_rows: usize,
}

impl<'a> File<'a> {
    pub fn open(bytes: &'a [u8], options: &ReadOptions, progress: &mut dyn FnMut(f64)) -> Result<Self, TableError> {
        check_file_size(bytes.len() as u64)?;
        if workbook::is_workbook(bytes) {
            let sheet = workbook::read(bytes, options.sheet.as_deref().filter(|name| !name.is_empty()), progress)?;
            let layout =
                Layout { is_typed: true, ..header::find(&sheet.text, b',')? }.with_decimals(&sheet.text, options);
            return Ok(Self { text: Cow::Owned(sheet.text), layout, sheets: sheet.all_names, sheet: Some(sheet.name) });
        }
        let text = decode(bytes)?;
        let layout = header::find(&text, delimiter::find(&text))?.with_decimals(&text, options);
        Ok(Self { text, layout, sheets: Vec::new(), sheet: None })
    }

    /// The lines below the headings, blank ones included.
    pub fn line_count(&self) -> usize {
        block::count_lines(&self.text.as_bytes()[self.layout.body_start..])
    }
}

impl Layout {
    fn with_decimals(self, text: &str, options: &ReadOptions) -> Self {
        Self { decimals: decimal::find(text, &self, options.decimal), ..self }
    }

    /// Each column's decimal mark outside quotes, where it cannot be a comma that separates cells.
    fn unquoted_marks(&self) -> Vec<u8> {
        let mark = |decimal: &Decimal| decimal.plain.filter(|&mark| mark != self.delimiter).unwrap_or(NO_MARK);
        self.decimals.iter().map(|decimal| if self.is_typed { b'.' } else { mark(decimal) }).collect()
    }
}

/// Borrows UTF-8, and converts anything else.
fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, TableError> {
    let text = match simdutf8::compat::from_utf8(bytes) {
        Ok(text) => Cow::Borrowed(text.trim_start_matches('\u{feff}')),
        Err(error) => {
            let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
            let from = error.valid_up_to().saturating_sub(1 << 10);
            detector.feed(&bytes[from..bytes.len().min(from + (1 << 16))], false);
            // The domain makes Western Europe the default, where a lone "£" would otherwise pass for "Ł".
            detector.guess(Some(b"uk"), Utf8Detection::Deny).decode(bytes).0
        }
    };
    let start = &text.as_bytes()[..text.len().min(4096)];
    let controls = start.iter().filter(|&&byte| byte < 9 || (14..26).contains(&byte)).count();
    if controls > 2 + start.len() / 50 || text.starts_with("%PDF") { Err(TableError::NotATable) } else { Ok(text) }
}
