//! One parameter's value, read from text or JSON and written back as text.

use super::{Choice, Kind, Range};
use serde::Serialize;
use serde_json::Value as Json;

/// The most entries in a list of numbers, each of which costs a fit or a panel.
const MAX_NUMBERS: usize = 24;

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub enum Value {
    Absent,
    Number(f64),
    Numbers(Vec<f64>),
    Text(String),
    Texts(Vec<String>),
    Flag(bool),
}

impl Value {
    /// Text that reads back as this value.
    pub fn text(&self) -> String {
        match self {
            Self::Absent => String::new(),
            Self::Number(number) => number.to_string(),
            Self::Numbers(numbers) => numbers.iter().map(f64::to_string).collect::<Vec<_>>().join(","),
            Self::Text(text) => text.clone(),
            Self::Texts(texts) => texts.iter().map(|text| quoted(text)).collect::<Vec<_>>().join(","),
            Self::Flag(flag) => flag.to_string(),
        }
    }
}

impl Kind {
    /// `None` if the value is not of this kind.
    pub(super) fn read(&self, given: &Json) -> Option<Value> {
        if is_blank(given) {
            return Some(Value::Absent);
        }
        Some(match self {
            Self::Number(range) => Value::Number(range.read(&scalar(given)?)?),
            Self::Numbers(range) => Value::Numbers(distinct(items(given)?.iter().map(|item| range.read(item)))?),
            Self::Choice(choices) => Value::Text(choose(&choices(), &scalar(given)?)?),
            Self::Choices(choices) => {
                Value::Texts(distinct(items(given)?.iter().map(|item| choose(&choices(), item)))?)
            }
            Self::Column | Self::Text | Self::Seed => Value::Text(scalar(given)?),
            Self::Columns | Self::Texts => Value::Texts(items(given)?),
            Self::Flag => Value::Flag(match scalar(given)?.to_lowercase().as_str() {
                "true" | "yes" | "1" => true,
                "false" | "no" | "0" => false,
                _ => return None,
            }),
        })
    }

    /// What a value must be, to follow "must be".
    pub fn expectation(&self) -> String {
        let names = |choices: Vec<Choice>| choices.iter().map(|choice| choice.name).collect::<Vec<_>>().join(", ");
        let number = |range: &Range| if range.whole { "whole number" } else { "number" };
        match self {
            Self::Number(range) => format!("a {} from {} to {}", number(range), range.min, range.max),
            Self::Numbers(range) => {
                format!("a list of up to {MAX_NUMBERS} {}s from {} to {}", number(range), range.min, range.max)
            }
            Self::Choice(choices) => format!("one of {}", names(choices())),
            Self::Choices(choices) => format!("a list out of {}", names(choices())),
            Self::Column => "a column's name".into(),
            Self::Columns => "a list of columns' names".into(),
            Self::Text => "text".into(),
            Self::Texts => "a list".into(),
            Self::Seed => "a number or a name".into(),
            Self::Flag => "true or false".into(),
        }
    }
}

impl Range {
    /// A decimal, or a fraction such as 1/3. A comma may part thousands or be the decimal mark, so long as only one of
    /// those readings is in range.
    fn read(&self, text: &str) -> Option<f64> {
        let text = text.replace('−', "-");
        let grouped = ungrouped(&text);
        // Nobody writes a whole number with three decimals.
        let decimal = (!self.whole || grouped.is_none()).then(|| text.replace(',', "."));
        let mut readings = [grouped, decimal].into_iter().flatten().filter_map(|text| {
            let (top, bottom) = text.split_once('/').unwrap_or((&text, "1"));
            let number = top.trim().parse::<f64>().ok()? / bottom.trim().parse::<f64>().ok()?;
            ((self.min..=self.max).contains(&number) && (!self.whole || number.fract() == 0.0)).then_some(number)
        });
        readings.next().filter(|_| readings.next().is_none())
    }
}

/// "10,000" or "10 000" without its separators.
fn ungrouped(text: &str) -> Option<String> {
    let groups: Vec<&str> = text.split([',', ' ', '\u{a0}', '\u{202f}']).collect();
    let [first, rest @ ..] = &groups[..] else { return None };
    let is_grouped = !rest.is_empty() && !first.starts_with('0') && rest.iter().all(|group| group.len() == 3);
    is_grouped.then(|| groups.concat())
}

pub(super) fn is_blank(given: &Json) -> bool {
    match given {
        Json::Array(list) => list.is_empty(),
        Json::String(text) => text.trim().is_empty(),
        other => other.is_null(),
    }
}

pub(super) fn scalar(given: &Json) -> Option<String> {
    match given {
        Json::String(text) => Some(text.trim().into()),
        Json::Number(_) | Json::Bool(_) => Some(given.to_string()),
        _ => None,
    }
}

/// An array's entries, or comma-separated text in which an entry may be quoted. There is at least one.
fn items(given: &Json) -> Option<Vec<String>> {
    let items: Vec<String> = match given {
        Json::Array(list) => list.iter().map(scalar).collect::<Option<_>>()?,
        other => {
            let text = scalar(other)?;
            let mut reader =
                csv::ReaderBuilder::new().has_headers(false).trim(csv::Trim::All).from_reader(text.as_bytes());
            let records = reader.records().collect::<Result<Vec<_>, _>>().ok()?;
            records.iter().flatten().filter(|item| !item.is_empty()).map(String::from).collect()
        }
    };
    (!items.is_empty()).then_some(items)
}

fn quoted(text: &str) -> String {
    if text.contains([',', '"', '\n', '\r']) { format!("\"{}\"", text.replace('"', "\"\"")) } else { text.into() }
}

fn choose(choices: &[Choice], text: &str) -> Option<String> {
    choices.iter().find(|choice| choice.name.eq_ignore_ascii_case(text)).map(|choice| choice.name.into())
}

/// `None` if an entry is, or if there are too many.
fn distinct<T: PartialEq>(entries: impl Iterator<Item = Option<T>>) -> Option<Vec<T>> {
    let mut list = Vec::new();
    for entry in entries {
        let entry = entry?;
        if !list.contains(&entry) {
            list.push(entry);
        }
        if list.len() > MAX_NUMBERS {
            return None;
        }
    }
    Some(list)
}
