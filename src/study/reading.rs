//! The user's file, or the bundled example, and how it is read.

use super::{Context, Error};
use crate::parameter::{Choice, Kind, Parameter, Topic};
use crate::table::{NHEFS, ReadOptions, Table};
use std::rc::Rc;

const fn option(name: &'static str, label: &'static str, kind: Kind, help: &'static str) -> Parameter {
    Parameter::new(name, label, kind, help).of_table(Topic::Reading)
}

pub const SHEET: Parameter = option("sheet", "Sheet", Kind::Text, "Which sheet of a workbook to read.");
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

impl<'a> Context<'a> {
    pub fn table_bytes(&self) -> &'a [u8] {
        self.file().unwrap_or(NHEFS)
    }

    pub fn read_options(&self) -> ReadOptions {
        let decimal = self.settings.optional_text(&DECIMAL).map(|mark| if mark == "comma" { ',' } else { '.' });
        ReadOptions { sheet: self.settings.optional_text(&SHEET), decimal }
    }

    pub fn table(&self) -> Result<Rc<Table>, Error> {
        let read = || Table::read(self.table_bytes(), &self.read_options(), &mut |share| (self.progress)(share));
        Ok(self.try_keep("table", self.key(&[&[SHEET, DECIMAL]]), read)?)
    }
}
