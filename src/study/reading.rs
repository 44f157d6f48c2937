//! The user's file, or the bundled example, and how it is read.

use super::{Context, Error};
use crate::parameter::{Choice, Kind, Parameter, Topic};
use crate::table::{NHEFS, ReadOptions, Table};
use std::rc::Rc;

const fn option(name: &'static str, label: &'static str, kind: Kind, help: &'static str) -> Parameter {
    Parameter::new(name, label, kind, help).of_table(Topic::Reading)
}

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

impl<'a> Context<'a> {
    fn table_bytes(&self) -> &'a [u8] {
        self.file().unwrap_or(NHEFS)
    }

    fn read_options(&self) -> ReadOptions {
        let decimal = self.settings.optional_text(&DECIMAL).map(|mark| if mark == "comma" { ',' } else { '.' });
        let text = |parameter| self.settings.optional_text(parameter).filter(|text| !text.is_empty());
        ReadOptions {
            sheet: text(&SHEET),
            decimal,
            encoding: text(&ENCODING),
            missing_codes: self.settings.texts(&MISSING_CODES).to_vec(),
        }
    }

    pub fn table(&self) -> Result<Rc<Table>, Error> {
        let read = || Table::read(self.table_bytes(), &self.read_options(), &mut |share| (self.progress)(share));
        Ok(self.try_keep("table", self.key(&[&[SHEET, DECIMAL, ENCODING, MISSING_CODES]]), read)?)
    }
}
