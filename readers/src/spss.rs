//! SPSS's .sav and .zsav.

use crate::Result;
use crate::columns::{DAY_1970, Draft, Meaning, SECONDS_PER_DAY, check_row_count};
use ambers::{MissingSpec, SpssMetadata, Value};
use arrow_array::Array;
use arrow_array::cast::AsArray;
use arrow_array::types::{Date32Type, DurationMicrosecondType, Float64Type, TimestampMicrosecondType};
use arrow_schema::DataType;
use postcal_frame::limits::check_shape;
use postcal_frame::{Body, Contents, Failure};
use std::io::Cursor;

/// Few enough that a batch of the widest rows is small.
const BATCH_ROWS: usize = 512;

pub fn read(bytes: &[u8]) -> Result<Contents> {
    let mut scanner = ambers::scan_sav_from_reader(Cursor::new(bytes), BATCH_ROWS)?;
    let (metadata, schema) = (scanner.metadata().clone(), scanner.schema());
    let fields = schema.fields();
    // Some writers do not state the count.
    let stated_rows = metadata.number_rows.and_then(|rows| u64::try_from(rows).ok());
    check_shape(stated_rows.unwrap_or(0), fields.len())?;
    let mut drafts: Vec<Draft> =
        fields.iter().map(|_| Draft::with_capacity(stated_rows.unwrap_or(0) as usize)).collect();
    while let Some(batch) = scanner.next_batch()? {
        check_shape(scanner.rows_read() as u64, fields.len())?;
        for ((array, field), draft) in batch.columns().iter().zip(fields).zip(&mut drafts) {
            append(array, field.name(), &metadata, draft)?;
        }
    }
    stated_rows.map_or(Ok(()), |stated| check_row_count(scanner.rows_read(), stated))?;
    let columns = drafts.into_iter().zip(fields).map(|(draft, field)| {
        let meaning = match field.data_type() {
            DataType::Date32 => Meaning::Moments { per_day: 1.0, first_day: DAY_1970 },
            DataType::Timestamp(..) => Meaning::Moments { per_day: 1e6 * SECONDS_PER_DAY, first_day: DAY_1970 },
            _ => Meaning::Labelled(number_labels(&metadata, field.name())),
        };
        draft.finish(field.name(), metadata.variable_labels.get(field.name()).map_or("", String::as_str), meaning)
    });
    Ok(Body::Columns(columns.collect()).into())
}

fn append(array: &dyn Array, name: &str, metadata: &SpssMetadata, draft: &mut Draft) -> Result<()> {
    let gaps = metadata.variable_missing_values.get(name).map_or(&[][..], Vec::as_slice);
    let is_gap = |value: f64| {
        gaps.iter().any(|gap| match *gap {
            MissingSpec::Value(code) => value == code,
            MissingSpec::Range { lo, hi } => (lo..=hi).contains(&value),
            MissingSpec::StringValue(_) => false,
        })
    };
    let mut push = |value: Option<f64>| draft.push(value.filter(|&value| !is_gap(value)));
    match array.data_type() {
        DataType::Float64 => array.as_primitive::<Float64Type>().iter().for_each(push),
        DataType::Date32 => array.as_primitive::<Date32Type>().iter().for_each(|days| push(days.map(f64::from))),
        DataType::Timestamp(..) => {
            array
                .as_primitive::<TimestampMicrosecondType>()
                .iter()
                .for_each(|ticks| push(ticks.map(|ticks| ticks as f64)));
        }
        // In seconds, as SPSS counts them.
        DataType::Duration(_) => {
            let durations = array.as_primitive::<DurationMicrosecondType>();
            durations.iter().for_each(|ticks| push(ticks.map(|ticks| ticks as f64 / 1e6)));
        }
        DataType::Utf8View => {
            let labels = metadata.variable_value_labels.get(name);
            for text in array.as_string_view().iter().map(Option::unwrap_or_default) {
                let is_gap =
                    gaps.iter().any(|gap| matches!(gap, MissingSpec::StringValue(code) if code.trim_end() == text));
                let label = labels.and_then(|labels| labels.get(&Value::String(text.to_owned())));
                // Two codes may share a label, and must stay apart.
                let is_own = |label: &&String| {
                    labels.is_some_and(|all| all.values().filter(|other| other == label).count() == 1)
                };
                draft.push_text(if is_gap { "" } else { label.filter(is_own).map_or(text, String::as_str) })?;
            }
        }
        _ => return Err(Failure::damaged("a variable has an unknown type")),
    }
    Ok(())
}

fn number_labels(metadata: &SpssMetadata, name: &str) -> Vec<(f64, String)> {
    let labels = metadata.variable_value_labels.get(name).into_iter().flatten();
    labels
        .filter_map(|(value, label)| if let Value::Numeric(code) = value { Some((*code, label.clone())) } else { None })
        .collect()
}
