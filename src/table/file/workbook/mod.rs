//! A workbook's sheet as comma-separated text: one line for each row, numbers bare and all else in quotes.

mod archive;
mod grid;

use crate::table::cell::fold;
use crate::table::error::TableError;
use crate::table::limits::{MAX_SHEET_AREA, MIN_ARM_ROWS};
use crate::words::{excerpt, listed};
use archive::Format;
use calamine::{Cell, Data, DataRef, Dimensions, Ods, Range, Reader, SheetType, SheetVisible};
use calamine::{Xls, XlsError, XlsOptions, Xlsb, Xlsx};
use grid::Grid;
use std::fmt::Display;
use std::io::Cursor;

const ZIP_SIGNATURE: &[u8] = b"PK\x03\x04";
const XLS_SIGNATURE: &[u8] = b"\xd0\xcf\x11\xe0";

pub struct Sheet {
    pub text: String,
    pub name: String,
    pub all_names: Vec<String>,
}

type Bytes<'a> = Cursor<&'a [u8]>;

/// Not calamine's `Sheets`, which would bring the code for formulas, styles and macros into the build.
enum Workbook<'a> {
    Xlsx(Xlsx<Bytes<'a>>),
    Xlsb(Xlsb<Bytes<'a>>),
    Xls(Xls<Bytes<'a>>),
    Ods(Ods<Bytes<'a>>),
}

pub fn is_workbook(bytes: &[u8]) -> bool {
    bytes.starts_with(ZIP_SIGNATURE) || bytes.starts_with(XLS_SIGNATURE)
}

/// The sheet asked for, or else the first visible one that holds enough numbers for a study, or else the fullest.
pub fn read(bytes: &[u8], wanted: Option<&str>, progress: &mut dyn FnMut(f64)) -> Result<Sheet, TableError> {
    let mut workbook = Workbook::open(bytes)?;
    let sheets: Vec<_> = workbook.sheets().iter().filter(|sheet| sheet.typ == SheetType::WorkSheet).cloned().collect();
    let all_names: Vec<String> = sheets.iter().map(|sheet| sheet.name.clone()).collect();
    let is_candidate = |sheet: &calamine::Sheet| match wanted {
        Some(name) => fold(name) == fold(&sheet.name),
        None => sheet.visible == SheetVisible::Visible,
    };
    let mut best: Option<(Grid, String)> = None;
    for sheet in sheets.into_iter().filter(is_candidate) {
        let grid = workbook.grid(&sheet.name, progress)?;
        let is_enough = grid.number_count >= 2 * MIN_ARM_ROWS && grid.row_span() > 2 * MIN_ARM_ROWS;
        if is_enough || best.as_ref().is_none_or(|(best, _)| grid.cell_count() > best.cell_count()) {
            best = Some((grid, sheet.name));
        }
        if is_enough {
            break;
        }
    }
    match (best, wanted) {
        (Some((grid, name)), _) => Ok(Sheet { text: grid.into_text()?, name, all_names }),
        (None, Some(name)) => Err(TableError::UnknownSheet { name: excerpt(name), known: listed(&all_names) }),
        (None, None) => Err(TableError::Empty),
    }
}

fn damaged(error: impl Display) -> TableError {
    TableError::Workbook { reason: excerpt(&error.to_string()) }
}

impl<'a> Workbook<'a> {
    fn open(bytes: &'a [u8]) -> Result<Self, TableError> {
        let cursor = Cursor::new(bytes);
        if bytes.starts_with(XLS_SIGNATURE) {
            let mut options = XlsOptions::default();
            options.max_cells = MAX_SHEET_AREA;
            return Xls::new_with_options(cursor, options).map(Self::Xls).map_err(|error| match error {
                XlsError::CellLimitExceeded { .. } => TableError::WorkbookTooLarge,
                other => damaged(other),
            });
        }
        match archive::check(bytes)? {
            Format::Xlsx => Xlsx::new(cursor).map(Self::Xlsx).map_err(damaged),
            Format::Xlsb => Xlsb::new(cursor).map(Self::Xlsb).map_err(damaged),
            Format::Ods => Ods::new(cursor).map(Self::Ods).map_err(damaged),
        }
    }

    fn sheets(&self) -> &[calamine::Sheet] {
        match self {
            Self::Xlsx(book) => book.sheets_metadata(),
            Self::Xlsb(book) => book.sheets_metadata(),
            Self::Xls(book) => book.sheets_metadata(),
            Self::Ods(book) => book.sheets_metadata(),
        }
    }

    fn grid(&mut self, name: &str, progress: &mut dyn FnMut(f64)) -> Result<Grid, TableError> {
        match self {
            Self::Xlsx(book) => {
                let mut reader = book.worksheet_cells_reader(name).map_err(damaged)?;
                from_stream(reader.dimensions(), &mut || reader.next_cell().map_err(damaged), progress)
            }
            Self::Xlsb(book) => {
                let mut reader = book.worksheet_cells_reader(name).map_err(damaged)?;
                from_stream(reader.dimensions(), &mut || reader.next_cell().map_err(damaged), progress)
            }
            Self::Xls(book) => from_range(&book.worksheet_range(name).map_err(damaged)?),
            Self::Ods(book) => from_range(&book.worksheet_range(name).map_err(damaged)?),
        }
    }
}

/// Cell by cell, so that the empty part of a sheet takes no memory.
fn from_stream<'a>(
    extent: Dimensions,
    next_cell: &mut dyn FnMut() -> Result<Option<Cell<DataRef<'a>>>, TableError>,
    progress: &mut dyn FnMut(f64),
) -> Result<Grid, TableError> {
    let (mut grid, mut row) = (Grid::default(), 0);
    while let Some(cell) = next_cell()? {
        let position = cell.get_position();
        grid.add(position, &cell.get_value().clone().into())?;
        if std::mem::replace(&mut row, position.0) != position.0 {
            progress((f64::from(row) / (f64::from(extent.end.0) + 1.0)).min(1.0));
        }
    }
    Ok(grid)
}

fn from_range(range: &Range<Data>) -> Result<Grid, TableError> {
    let (top, left) = range.start().unwrap_or_default();
    let mut grid = Grid::default();
    for (row, column, value) in range.used_cells() {
        grid.add((top + row as u32, left + column as u32), value)?;
    }
    Ok(grid)
}
