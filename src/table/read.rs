//! Bytes to a table, whatever their format.

use super::codes::Codes;
use super::column::ColumnBuilder;
use super::layout::RowNumbers;
use super::limits::check_file_size;
use super::names::{Heading, Names};
use super::store::Origin;
use super::{Table, TableError, readers, sheet, text, typed};
use crate::notice::Notice;
use crate::words::listed;
use postcal_frame::{Body, Contents, Format};

const PROGRESS_STEP: f64 = 0.04;

#[derive(Clone, Debug, Default, PartialEq, serde::Serialize)]
pub struct ReadOptions {
    /// By default, the first sheet that holds a table.
    pub sheet: Option<String>,
    /// Settles a real ambiguity, such as `1,234`.
    pub decimal: Option<char>,
    /// A WHATWG label, in place of the guess.
    pub encoding: Option<String>,
    /// Values that mean a gap: `unknown` in every column, `y=999` in one. `none` says that every number is real.
    pub missing_codes: Vec<String>,
}

/// What every format is read into.
pub struct Draft {
    pub headings: Vec<Heading>,
    pub builders: Vec<ColumnBuilder>,
    pub row_numbers: RowNumbers,
    pub notices: Vec<Notice>,
}

/// A file's sheets, even where the one that would be read is refused.
pub fn sheet_names(bytes: &[u8]) -> Vec<String> {
    // No sheet has this name, so the reader lists the others and reads none.
    let absent = ReadOptions { sheet: Some("\0".into()), ..ReadOptions::default() };
    match Format::of(bytes).map(|_| readers::read(bytes, &absent)) {
        Some(Err(TableError::UnknownSheet { known, .. })) => known,
        _ => Vec::new(),
    }
}

impl Table {
    /// `progress` gets the share read.
    pub fn read(bytes: &[u8], options: &ReadOptions, progress: &mut dyn FnMut(f64)) -> Result<Table, TableError> {
        check_file_size(bytes.len() as u64)?;
        let mut reported = 0.0;
        let mut report = |share: f64| {
            if share >= reported + PROGRESS_STEP && share < 1.0 {
                reported = share;
                progress(share);
            }
        };
        let may_be_utf8 = Format::of(bytes).is_none() && options.encoding.is_none();
        let (draft, origin) = match may_be_utf8.then(|| simdutf8::basic::from_utf8(bytes)) {
            Some(Ok(text)) => (text::read(text, options, &mut report)?, Origin::default()),
            _ => {
                let Contents { body, sheets, sheet, guessed_encoding } = readers::read(bytes, options)?;
                let draft = match body {
                    Body::Text(text) => text::read(&text, options, &mut report)?,
                    Body::Sheet(sheet) => sheet::read(&sheet, options)?,
                    Body::Columns(columns) => typed::read(columns, options)?,
                };
                (draft, Origin { sheets, sheet, guessed_encoding })
            }
        };
        let Draft { headings, builders, row_numbers, mut notices } = draft;
        let names = Names::new(&headings);
        let codes = Codes::of_columns(&options.missing_codes, &names)?;
        let columns = builders.into_iter().zip(&codes).map(|(builder, codes)| builder.finish(codes)).collect();
        notices.extend(origin.notices(options));
        progress(1.0);
        Ok(Table { names, columns, row_numbers, origin, notices })
    }
}

impl Origin {
    fn notices(&self, options: &ReadOptions) -> impl Iterator<Item = Notice> {
        let sheet = self.sheet.as_ref().filter(|_| options.sheet.is_none() && self.sheets.len() > 1).map(|sheet| {
            let message = format!("Read \"{sheet}\". For another, set \"sheet\" to one of {}.", listed(&self.sheets));
            Notice::new("sheet-chosen", message)
        });
        let encoding = self.guessed_encoding.as_ref().map(|name| {
            Notice::new(
                "encoding-guessed",
                format!("Read the text as {name}. If letters look wrong, set \"encoding\"."),
            )
        });
        sheet.into_iter().chain(encoding)
    }
}
