//! The user's file, or the bundled example, and how it is read.

use super::{Context, Error};
use crate::jobs::Desk;
use crate::parameter::{Choice, Kind, Parameter, Topic};
use crate::table::{NHEFS, ReadOptions, Table};
use serde::Serialize;
use std::rc::Rc;

const fn option(name: &'static str, label: &'static str, kind: Kind, help: &'static str) -> Parameter {
    Parameter::new(name, label, kind, help).of_table(Topic::Reading)
}

pub const READING: &[Parameter] = &[SHEET, DECIMAL, ENCODING, MISSING_CODES];

pub const SHEET: Parameter =
    option("sheet", "Sheet", Kind::Text, "Which sheet of a workbook, or which table of an R or SAS file, to read.");
pub const DECIMAL: Parameter = option(
    "decimal",
    "Decimal mark",
    Kind::Choice(|| {
        vec![
            Choice::new("point", "Point", "1,234 is over a thousand."),
            Choice::new("comma", "Comma", "1,234 is under two."),
        ]
    }),
    "Settles how to read a number such as 1,234 when the file does not.",
);
pub const ENCODING: Parameter = option(
    "encoding",
    "Encoding",
    Kind::Text,
    "The text's encoding, such as windows-1250 or shift_jis, if the guess shows the wrong letters.",
);
pub const MISSING_CODES: Parameter = option(
    "missing-codes",
    "Codes for missing values",
    Kind::Texts,
    "Values that mean a gap: \"unknown\" in every column, \"y=999\" in one. \"none\" or \"y=none\" says that every number is real.",
);

/// A file, and how to read it.
#[derive(Clone, Serialize)]
pub struct File {
    /// `None` for the bundled example.
    id: Option<u32>,
    options: ReadOptions,
}

impl File {
    pub fn new(context: &Context) -> Self {
        let settings = &context.settings;
        let decimal = settings.optional_text(&DECIMAL).map(|mark| if mark == "comma" { ',' } else { '.' });
        let (sheet, encoding) = (settings.optional_text(&SHEET), settings.optional_text(&ENCODING));
        let options = ReadOptions { sheet, decimal, encoding, missing_codes: settings.texts(&MISSING_CODES).to_vec() };
        Self { id: context.file_id, options }
    }

    /// For a study that takes none of [`READING`].
    pub fn plain(context: &Context) -> Self {
        Self { id: context.file_id, options: ReadOptions::default() }
    }

    fn bytes<'a>(&self, desk: Desk<'a>) -> &'a [u8] {
        if self.id.is_some() { desk.file() } else { NHEFS }
    }

    pub fn table(&self, desk: Desk) -> Result<Rc<Table>, Error> {
        Ok(desk.try_keep("table", self, || {
            Table::read(self.bytes(desk), &self.options, &mut |share| (desk.progress)(share))
        })?)
    }
}

impl<'a> Context<'a> {
    pub fn file(&self) -> Option<&'a [u8]> {
        self.file_id.map(|_| self.desk.file())
    }

    pub fn table(&self) -> Result<Rc<Table>, Error> {
        if self.settings.declares(&SHEET) { File::new(self) } else { File::plain(self) }.table(self.desk)
    }
}
