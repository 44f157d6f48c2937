//! A file, read into columns.

use super::Source;
use super::column::{Column, ColumnBuilder, Fault};
use super::error::{Place, TableError};
use super::file::{Body, File, Layout, RowNumbers};
use super::limits::{MAX_MODEL_CELLS, MAX_ROWS, cell_count};
use super::names::Names;
use crate::notice::Notice;
use crate::words::{counted_rows, excerpt, listed};
use std::rc::Rc;

const PROGRESS_STEP: f64 = 0.04;
/// Roughly the share of a workbook's reading that goes into turning it into text.
const UNPACKING_SHARE: f64 = 0.9;
/// How far rows are read one by one after an irregular one.
const CAREFUL_BYTES: usize = 64 << 10;
const EXAMPLE_ROWS: usize = 5;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct ReadOptions {
    /// By default, the first sheet that holds a table.
    pub sheet: Option<String>,
    /// Settles a real ambiguity, such as `1,234`.
    pub decimal: Option<char>,
}

pub struct Table {
    pub(super) names: Names,
    pub(super) sheets: Vec<String>,
    pub(super) sheet: Option<String>,
    /// The first rows, as they were typed.
    pub(super) examples: Vec<Vec<String>>,
    pub(super) notices: Vec<Notice>,
    row_count: usize,
    row_numbers: RowNumbers,
    store: Store,
}

enum Store {
    Columns(Vec<Rc<Column>>),
    /// More cells than any model may use take less room as text, and columns are read from it when asked for.
    Text(String, Layout),
}

impl Table {
    /// Reads CSV, TSV, pasted cells or a workbook. `progress` gets the share read.
    pub fn read(bytes: &[u8], options: &ReadOptions, progress: &mut dyn FnMut(f64)) -> Result<Table, TableError> {
        let mut reported = 0.0;
        let mut report = |share: f64| {
            if share >= reported + PROGRESS_STEP && share < 1.0 {
                reported = share;
                progress(share);
            }
        };
        let file = File::open(bytes, options, &mut |share| report(share * UNPACKING_SHARE))?;
        let done = if file.sheet.is_some() { UNPACKING_SHARE } else { 0.0 };
        let mut table = Self::from_file(&file, &mut |share| report(done + (1.0 - done) * share))?;
        if let (None, Some(sheet), 2..) = (&options.sheet, &file.sheet, file.sheets.len()) {
            let message =
                format!("Read the sheet \"{sheet}\". For another, set \"sheet\" to one of {}.", listed(&file.sheets));
            table.notices.push(Notice::new("sheet-chosen", message));
        }
        progress(1.0);
        Ok(table)
    }

    pub fn row_count(&self) -> usize {
        self.row_count
    }

    pub fn has_column(&self, name: &str) -> bool {
        self.names.contains(name)
    }

    /// As the header has them.
    pub fn names(&self) -> &[String] {
        &self.names.shown
    }

    pub fn find(&self, name: &str) -> Result<usize, TableError> {
        self.names.find(name)
    }

    /// What the reader should know about how the file was read.
    pub fn notices(&self) -> &[Notice] {
        &self.notices
    }

    pub fn all_rows(&self) -> Vec<u32> {
        (0..self.row_count as u32).collect()
    }

    /// A column with a number in every row.
    pub fn numbers(&self, name: &str) -> Result<Rc<Vec<f64>>, TableError> {
        let source = Source::load(self, &[self.names.find(name)?])?.remove(0);
        let values = source.numbers()?;
        match values.iter().position(|value| value.is_nan()) {
            Some(index) => Err(TableError::MissingValue { column: name.to_owned(), row: self.row_number(index) }),
            None => source.check_size(&values, &self.all_rows()).map(|()| values),
        }
    }

    /// The number that a spreadsheet shows beside this row of the table.
    pub fn row_number(&self, index: usize) -> u32 {
        self.row_numbers.of(index)
    }

    pub(super) fn from_file(file: &File, progress: &mut dyn FnMut(f64)) -> Result<Table, TableError> {
        let (lines, width) = (file.line_count(), file.layout.names.len());
        let fits = |rows| rows <= MAX_ROWS + 1 && cell_count(rows, width) <= MAX_MODEL_CELLS;
        let all: Vec<usize> = (0..width).collect();
        let mut body = Body::new(&file.text, &file.layout);
        let mut report = |offset: usize| progress(offset as f64 / file.text.len() as f64);
        let wanted = if fits(lines) { &all[..] } else { &[] };
        let mut columns = read_columns(&mut body, Pass { wanted, capacity: lines, layout: &file.layout }, &mut report)?;
        if !fits(lines) && fits(body.row_count) {
            let pass = Pass { wanted: &all, capacity: body.row_count, layout: &file.layout };
            columns = read_columns(&mut Body::new(&file.text, &file.layout), pass, &mut |_| {})?;
        }
        let store = match columns.is_empty() {
            true => Store::Text(file.text.to_string(), file.layout.clone()),
            false => Store::Columns(columns),
        };
        Ok(Table {
            names: Names::new(&file.layout.names),
            sheets: file.sheets.clone(),
            sheet: file.sheet.clone(),
            examples: examples(file),
            notices: notices(file, &body),
            row_count: body.row_count,
            row_numbers: body.row_numbers,
            store,
        })
    }

    pub(super) fn columns(&self, wanted: &[usize]) -> Result<Vec<Rc<Column>>, TableError> {
        match &self.store {
            Store::Columns(columns) => Ok(wanted.iter().map(|&index| Rc::clone(&columns[index])).collect()),
            Store::Text(text, layout) => read_columns(
                &mut Body::new(text, layout),
                Pass { wanted, capacity: self.row_count, layout },
                &mut |_| {},
            ),
        }
    }

    /// The first rows of these columns, if the table is so large that reading all of them would be costly.
    pub(super) fn first_rows(&self, wanted: &[usize], count: usize) -> Option<Vec<Rc<Column>>> {
        let Store::Text(text, layout) = &self.store else { return None };
        let mut body = Body::new(text, layout);
        while body.row_count < count && body.advance().ok()? {}
        let mut start = Body::new(&text[..body.records.offset], layout);
        read_columns(&mut start, Pass { wanted, capacity: count, layout }, &mut |_| {}).ok()
    }

    /// Describes every column, holding no more of them at a time than a model could.
    pub(super) fn describe_columns<T>(&self, describe: impl Fn(&Source) -> T) -> Vec<T> {
        let all: Vec<usize> = (0..self.names.shown.len()).collect();
        let mut descriptions = Vec::with_capacity(all.len());
        for batch in all.chunks(MAX_MODEL_CELLS as usize / self.row_count) {
            // The text has been read once, so it has no fault.
            descriptions.extend(Source::load(self, batch).unwrap_or_default().iter().map(&describe));
        }
        descriptions
    }

    pub(super) fn refusal(&self, column: usize, fault: Fault) -> TableError {
        let (column, row) = (excerpt(&self.names.shown[column]), self.row_number(fault.index));
        (fault.error)(Place { column, row, value: excerpt(&fault.value) })
    }
}

/// One pass through the text.
struct Pass<'a> {
    wanted: &'a [usize],
    capacity: usize,
    layout: &'a Layout,
}

fn read_columns(body: &mut Body, pass: Pass, report: &mut dyn FnMut(usize)) -> Result<Vec<Rc<Column>>, TableError> {
    let builder = |&index: &usize| ColumnBuilder::new(pass.capacity, pass.layout.decimals[index]);
    let mut builders: Vec<ColumnBuilder> = pass.wanted.iter().map(builder).collect();
    let mut block = body.new_block();
    loop {
        body.advance_block(&mut block)?;
        for (&index, builder) in pass.wanted.iter().zip(&mut builders).filter(|_| block.row_count > 0) {
            builder.push_block(&block, index, body.marks[index]);
        }
        // Where blocks end early, looking for one after every row would cost more than it saves.
        if block.was_cut_short() && !read_rows(body, pass.wanted, &mut builders)? {
            return Ok(builders.into_iter().map(|builder| Rc::new(builder.finish())).collect());
        }
        report(body.records.offset);
    }
}

/// Reads some rows one by one, and says whether there may be more.
#[inline(never)]
fn read_rows(body: &mut Body, wanted: &[usize], builders: &mut [ColumnBuilder]) -> Result<bool, TableError> {
    let start = body.records.offset;
    while body.records.offset - start < CAREFUL_BYTES {
        if !body.advance()? {
            return Ok(false);
        }
        store_row(body, wanted, builders);
    }
    Ok(true)
}

#[inline(never)]
fn store_row(body: &Body, wanted: &[usize], builders: &mut [ColumnBuilder]) {
    for (&index, builder) in wanted.iter().zip(builders) {
        match body.records.fields.get(index) {
            Some(field) if !field.number.is_nan() => builder.push_number(field.number),
            Some(field) => builder.push_text(&body.records.cell(field)),
            None => builder.push_text(""),
        }
    }
}

fn examples(file: &File) -> Vec<Vec<String>> {
    let mut body = Body::new(&file.text, &file.layout);
    let next_row = || (body.advance() == Ok(true)).then(|| body.records.cells().map(|cell| excerpt(&cell)).collect());
    std::iter::from_fn(next_row).take(EXAMPLE_ROWS).collect()
}

fn notices(file: &File, body: &Body) -> Vec<Notice> {
    let mut parts = Vec::new();
    if file.layout.title_rows > 0 {
        let (count, row) = (counted_rows(file.layout.title_rows), file.layout.header_row);
        parts.push(format!("{count} above the column names in row {row}"));
    }
    if file.layout.last_heading_row > file.layout.header_row {
        parts
            .push(format!("the units or descriptions below the column names, to row {}", file.layout.last_heading_row));
    }
    if let Some((count, row, text)) = &body.skipped {
        parts.push(format!("{} of notes, totals or repeated names, from row {row} (\"{text}\")", counted_rows(*count)));
    }
    let notice = || Notice::new("rows-skipped", format!("Not read as data: {}.", parts.join("; ")));
    (!parts.is_empty()).then(notice).into_iter().collect()
}
