//! Stata's .dta.

use crate::Result;
use crate::columns::{DAY_1960, Draft, Meaning, SECONDS_PER_DAY};
use crate::encoding::{BYTEWISE, decode_columns};
use dta::stata::dta::dta_reader::DtaReader;
use dta::stata::dta::long_string_table::LongStringTable;
use dta::stata::dta::release::Release;
use dta::stata::dta::value::Value;
use dta::stata::dta::value_label_table::ValueLabelTable;
use dta::stata::dta::variable::Variable;
use dta::stata::temporal::TemporalKind;
use encoding_rs::{Encoding, UTF_8};
use postcal_frame::limits::check_shape;
use postcal_frame::{Contents, Failure};
use std::io::Cursor;

pub fn read(bytes: &[u8], encoding: Option<&'static Encoding>) -> Result<Contents> {
    if bytes.starts_with(b"<") && !bytes.trim_ascii_end().ends_with(b"</stata_dta>") {
        return Err(Failure::damaged("its end is missing"));
    }
    let reader = DtaReader::new().encoding(BYTEWISE).from_reader(Cursor::new(bytes)).read_header()?;
    let header = reader.header().clone();
    check_shape(header.observation_count(), header.variable_count() as usize)?;
    let mut notes = reader.read_schema()?;
    notes.skip_to_end()?;
    let mut records = notes.into_record_reader()?;
    let variables = records.schema().variables().to_vec();
    let rows = (header.observation_count() as usize).min(bytes.len() / variables.len().max(1));
    let mut drafts: Vec<Draft> = variables.iter().map(|_| Draft::with_capacity(rows)).collect();
    // Long texts are stored after the rows.
    let mut references = Vec::new();
    while let Some(record) = records.read_record()? {
        for (index, (value, draft)) in record.values().iter().zip(&mut drafts).enumerate() {
            match value {
                Value::Byte(value) => draft.push(value.present().map(f64::from)),
                Value::Int(value) => draft.push(value.present().map(f64::from)),
                Value::Long(value) => draft.push(value.present().map(f64::from)),
                Value::Float(value) => draft.push(value.present().map(f64::from)),
                Value::Double(value) => draft.push(value.present()),
                Value::String(text) => draft.push_text(text)?,
                Value::LongStringRef(reference) => references.push((index, *reference)),
            }
        }
    }
    let (mut rest, mut long_texts) = (records.into_long_string_reader()?, LongStringTable::for_reading());
    rest.read_remaining_into(&mut long_texts)?;
    for (index, reference) in references {
        let text = long_texts.get(&reference);
        drafts[index].push_text(&text.as_ref().and_then(|text| text.data_str(BYTEWISE)).unwrap_or_default())?;
    }
    let mut labels = ValueLabelTable::new();
    rest.into_value_label_reader()?.read_remaining_into(&mut labels)?;
    let finish = |(draft, variable): (Draft, &Variable)| {
        draft.finish(variable.name(), variable.label(), meaning(variable, &labels))
    };
    let stated = (header.release() >= Release::V118).then_some(UTF_8);
    Ok(decode_columns(drafts.into_iter().zip(&variables).map(finish).collect(), encoding.or(stated)))
}

/// Weeks, months and quarters stay the counts that Stata stores.
fn meaning(variable: &Variable, labels: &ValueLabelTable) -> Meaning {
    let moments = |per_day| Meaning::Moments { per_day, first_day: DAY_1960 };
    match TemporalKind::from_format(&variable.format().replacen("%-", "%", 1)) {
        Some(TemporalKind::Date) => moments(1.0),
        Some(TemporalKind::DateTime | TemporalKind::DateTimeLeap) => moments(1000.0 * SECONDS_PER_DAY),
        _ => {
            let entries = labels.get(variable.value_label_name()).map_or(&[][..], |set| set.entries());
            Meaning::Labelled(entries.iter().map(|entry| (entry.value().into(), entry.label().to_owned())).collect())
        }
    }
}
