//! Workbooks: .xlsx, .xlsb, .xls and .ods.

mod archive;
mod grid;
mod marks;
mod ods;

use crate::host::progress;
use crate::{Result, memory};
use archive::{Flavour, Survey};
use calamine::{Data, DataRef, Dimensions, Ods, Range, Reader, SheetType, SheetVisible};
use calamine::{Xls, XlsError, XlsOptions, Xlsb, Xlsx};
use grid::Grid;
use postcal_frame::limits::{MAX_BYTES, MAX_SHEET_CELLS};
use postcal_frame::{Body, Contents, Failure, Format};
use std::io::Cursor;

const ROWS_PER_REPORT: u32 = 512;

type Bytes<'a> = Cursor<&'a [u8]>;

/// Not calamine's `Sheets`, which would bring the code for styles and macros into the build.
enum Workbook<'a> {
    Xlsx(Xlsx<Bytes<'a>>),
    Xlsb(Xlsb<Bytes<'a>>),
    Xls(Xls<Bytes<'a>>),
    Ods(Ods<Bytes<'a>>),
}

/// The sheet asked for, or else the first visible one that holds enough numbers for a study, or else the fullest.
pub fn read(bytes: &[u8], wanted: Option<&str>) -> Result<Contents> {
    // A small workbook can hold a large sheet.
    memory::expect(MAX_BYTES / 4);
    let (mut workbook, mut survey) = Workbook::open(bytes)?;
    let sheets: Vec<_> = workbook.sheets().iter().filter(|sheet| sheet.typ == SheetType::WorkSheet).cloned().collect();
    let names: Vec<String> = sheets.iter().map(|sheet| sheet.name.clone()).collect();
    let is_candidate = |sheet: &calamine::Sheet| match wanted {
        Some(name) => name.trim().to_lowercase() == sheet.name.trim().to_lowercase(),
        None => sheet.visible == SheetVisible::Visible,
    };
    let mut best: Option<(Grid, String)> = None;
    for sheet in sheets.into_iter().filter(is_candidate) {
        let grid = workbook.grid(&sheet.name, &survey)?;
        let is_enough = grid.holds_a_study();
        if is_enough || best.as_ref().is_none_or(|(best, _)| grid.cells.len() > best.cells.len()) {
            best = Some((grid, sheet.name));
        }
        if is_enough {
            break;
        }
    }
    let Some((grid, name)) = best else {
        return Err(if wanted.is_some() { Failure::UnknownSheet(names) } else { Failure::Empty });
    };
    let mut marks = survey.marks.remove(&name).unwrap_or_default();
    marks.merged.extend(workbook.merged_cells(&name, &survey)?);
    Ok(Contents { sheets: names, sheet: Some(name), ..Body::Sheet(grid.into_sheet(marks)?).into() })
}

impl<'a> Workbook<'a> {
    fn open(bytes: &'a [u8]) -> Result<(Self, Survey)> {
        let cursor = Cursor::new(bytes);
        if Format::of(bytes) == Some(Format::Xls) {
            let mut options = XlsOptions::default();
            options.max_cells = MAX_SHEET_CELLS;
            return match Xls::new_with_options(cursor, options) {
                Err(XlsError::CellLimitExceeded { .. }) => Err(Failure::TooManyBytes),
                book => Ok((Self::Xls(book?), Survey::default())),
            };
        }
        let survey = archive::survey(bytes)?;
        let workbook = match survey.flavour {
            Flavour::Xlsx => Self::Xlsx(Xlsx::new(cursor)?),
            Flavour::Xlsb => Self::Xlsb(Xlsb::new(cursor)?),
            Flavour::Ods => Self::Ods(Ods::new(cursor)?),
            Flavour::Unknown => return Err(Failure::NotATable),
        };
        Ok((workbook, survey))
    }

    fn sheets(&self) -> &[calamine::Sheet] {
        match self {
            Self::Xlsx(book) => book.sheets_metadata(),
            Self::Xlsb(book) => book.sheets_metadata(),
            Self::Xls(book) => book.sheets_metadata(),
            Self::Ods(book) => book.sheets_metadata(),
        }
    }

    /// Cell by cell where the format allows, so that the empty part of a sheet takes no memory.
    fn grid(&mut self, name: &str, survey: &Survey) -> Result<Grid> {
        let mut grid = Grid::default();
        match self {
            Self::Xlsx(book) => {
                let mut reader = book.worksheet_cells_reader(name)?;
                while let Some(cell) = reader.next_cell_with_formula_metadata()? {
                    if cell.formula.is_some() {
                        let is_stand_in = survey.awaits_calculation && cell.value == DataRef::Float(0.0);
                        grid.note_formula(cell.pos, cell.value != DataRef::Empty && !is_stand_in);
                    }
                    grid.add(cell.pos, cell.value.into())?;
                    report(cell.pos, reader.dimensions());
                }
            }
            Self::Xlsb(book) => {
                let mut reader = book.worksheet_cells_reader(name)?;
                while let Some(cell) = reader.next_cell()? {
                    grid.add(cell.get_position(), cell.get_value().clone().into())?;
                    report(cell.get_position(), reader.dimensions());
                }
            }
            Self::Xls(book) => add_range(&book.worksheet_range(name)?, &mut grid)?,
            Self::Ods(book) => add_range(&book.worksheet_range(name)?, &mut grid)?,
        }
        Ok(grid)
    }

    fn merged_cells(&mut self, name: &str, survey: &Survey) -> Result<Vec<Dimensions>> {
        Ok(match self {
            Self::Xlsx(book) if survey.may_have_merged_cells => book.merge_cells_by_sheet_name(name)?,
            Self::Xlsb(book) => book.merge_cells_by_sheet_name(name)?,
            Self::Xls(book) => book.merge_cells_by_sheet_name(name)?,
            _ => Vec::new(),
        })
    }
}

fn report((row, column): (u32, u32), extent: Dimensions) {
    if row % ROWS_PER_REPORT == 0 && column == extent.start.1 {
        progress((f64::from(row) / (f64::from(extent.end.0) + 1.0)).min(1.0));
    }
}

fn add_range(range: &Range<Data>, grid: &mut Grid) -> Result<()> {
    let (top, left) = range.start().unwrap_or_default();
    range
        .used_cells()
        .try_for_each(|(row, column, value)| grid.add((top + row as u32, left + column as u32), value.clone()))
}
