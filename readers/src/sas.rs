//! SAS's .sas7bdat and .xpt. Value labels are in a catalogue, which is another file.

use crate::Result;
use crate::columns::{DAY_1960, Draft, Meaning, SECONDS_PER_DAY, check_row_count, choose};
use crate::encoding::{BYTEWISE, decode_columns};
use encoding_rs::Encoding;
use postcal_frame::limits::{check_shape, check_unpacked_size};
use postcal_frame::{Body, Column, Contents, Failure};
use sas_xport::sas::xport::{XportDataset, XportReader, XportValue, XportVariable};
use sas7bdat::{CellValue, ColumnMeta, Dataset, LogicalType};
use std::ops::ControlFlow;

const DAYS: Meaning = Meaning::Moments { per_day: 1.0, first_day: DAY_1960 };
const SECONDS: Meaning = Meaning::Moments { per_day: SECONDS_PER_DAY, first_day: DAY_1960 };
const RECORD_BYTES: usize = 80;

pub fn read(bytes: Vec<u8>) -> Result<Contents> {
    let dataset = Dataset::from_bytes(bytes)?;
    let (metadata, variables) = (dataset.metadata(), dataset.columns());
    check_shape(metadata.row_count, variables.len())?;
    check_unpacked_size(metadata.row_count * u64::from(metadata.row_len))?;
    let mut drafts: Vec<Draft> = variables.iter().map(|_| Draft::with_capacity(metadata.row_count as usize)).collect();
    let (mut rows, mut outcome) = (0, Ok(()));
    dataset.scan().visit_rows(|row| {
        rows += 1;
        outcome = row.iter().zip(&mut drafts).try_for_each(|(cell, draft)| push(cell, draft));
        Ok(if outcome.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) })
    })?;
    outcome?;
    if rows as u64 != metadata.row_count {
        check_row_count(rows, metadata.row_count.saturating_sub(metadata.deleted_row_count))?;
    }
    let finish = |(draft, variable): (Draft, &ColumnMeta)| {
        let meaning = match variable.logical_type {
            LogicalType::Date => DAYS,
            LogicalType::DateTime => SECONDS,
            _ => Meaning::Amounts,
        };
        draft.finish(&variable.name, variable.label.as_deref().unwrap_or_default(), meaning)
    };
    Ok(Body::Columns(drafts.into_iter().zip(variables).map(finish).collect()).into())
}

fn push(cell: &CellValue, draft: &mut Draft) -> Result<()> {
    draft.push(match *cell {
        CellValue::Str(text) => return draft.push_text(text),
        CellValue::Null | CellValue::Bytes(_) => None,
        CellValue::Int32(value) => Some(value.into()),
        CellValue::Int64(value) => Some(value as f64),
        CellValue::Float64(value) => Some(value),
        CellValue::Date(date) => Some(date.days_since_sas_epoch.into()),
        CellValue::DateTime(moment) => Some(moment.seconds_since_sas_epoch as f64),
        CellValue::Time(time) => Some(time.seconds_since_midnight.into()),
    });
    Ok(())
}

pub fn read_transport(bytes: &[u8], wanted: Option<&str>, encoding: Option<&'static Encoding>) -> Result<Contents> {
    // The format states no count of rows, so only a broken record shows that a file was cut.
    if !bytes.len().is_multiple_of(RECORD_BYTES) {
        return Err(Failure::damaged("its end is missing"));
    }
    let (mut members, mut sizes) = (Vec::new(), Vec::new());
    let mut next = XportReader::options().encoding(BYTEWISE).from_reader(bytes)?.next_dataset()?;
    while let Some(mut dataset) = next {
        let columns = read_member(&mut dataset)?;
        sizes
            .push((dataset.schema().dataset_name().to_owned(), columns.iter().map(|column| column.values.len()).sum()));
        members.push(columns);
        next = dataset.next_dataset()?;
    }
    if members.is_empty() {
        return Err(Failure::damaged("it holds no data set"));
    }
    let chosen = choose(&sizes, wanted)?;
    let sheets: Vec<String> = sizes.into_iter().map(|(name, _)| name).collect();
    Ok(Contents {
        sheet: Some(sheets[chosen].clone()),
        sheets,
        ..decode_columns(members.swap_remove(chosen), encoding)
    })
}

fn read_member(dataset: &mut XportDataset<&[u8]>) -> Result<Vec<Column>> {
    let variables = dataset.schema().variables().to_vec();
    let mut drafts: Vec<Draft> = variables.iter().map(|_| Draft::default()).collect();
    let mut rows = 0;
    while let Some(record) = dataset.next_record()? {
        rows += 1;
        check_shape(rows, variables.len())?;
        for (value, draft) in record.iter().zip(&mut drafts) {
            match value {
                XportValue::Number(value) => draft.push(Some(*value)),
                XportValue::Character(text) => draft.push_text(text)?,
            }
        }
    }
    let finish = |(draft, variable): (Draft, &XportVariable)| {
        draft.finish(variable.full_name(), variable.full_label(), meaning_of_format(variable.full_format()))
    };
    Ok(drafts.into_iter().zip(&variables).map(finish).collect())
}

fn meaning_of_format(format: &str) -> Meaning {
    let format = format.to_ascii_uppercase();
    match format.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.') {
        "DATETIME" | "DATEAMPM" | "E8601DT" | "B8601DT" | "IS8601DT" => SECONDS,
        "DATE" | "E8601DA" | "B8601DA" | "IS8601DA" | "MONYY" | "WEEKDATE" | "WORDDATE" => DAYS,
        name if ["DDMMYY", "MMDDYY", "YYMMDD"].iter().any(|order| name.starts_with(order)) => DAYS,
        _ => Meaning::Amounts,
    }
}
