//! Checked values for every parameter of a study.

use super::value::{is_blank, scalar};
use super::{Initial, Kind, Parameter, Place, Value};
use serde::ser::{Serialize, Serializer};
use serde_json::{Map, Value as Json};

#[derive(Clone, Debug, thiserror::Error)]
pub enum ParameterError {
    #[error("There is no parameter \"{name}\". Did you mean \"{nearest}\", which must be {expectation}?")]
    Misspelt { name: String, nearest: &'static str, expectation: String },
    #[error("There is no parameter \"{name}\". This study takes {known}.")]
    Unknown { name: String, known: String },
    #[error("\"{0}\" is given twice, in two spellings. Keep one.")]
    Repeated(&'static str),
    #[error("\"{name}\" must be {expectation}, not \"{given}\".")]
    Invalid { name: &'static str, expectation: String, given: String },
}

#[derive(Clone)]
pub struct Settings {
    /// Whether the user gave a file.
    pub has_data: bool,
    pub(super) values: Vec<(&'static Parameter, Value)>,
}

impl Settings {
    /// Names may be in kebab or camel case. A null takes the default. So does empty text, but for a list of columns,
    /// where it means none.
    pub fn new(
        declared: &'static [Parameter],
        given: &Map<String, Json>,
        has_data: bool,
    ) -> Result<Self, ParameterError> {
        let spells = |name: &str, parameter: &Parameter| letters(name).eq(letters(parameter.name));
        if let Some(name) = given.keys().find(|name| !declared.iter().any(|parameter| spells(name, parameter))) {
            return Err(unknown(name, declared));
        }
        let mut settings = Self { has_data, values: Vec::new() };
        for parameter in declared {
            let counts =
                |value: &&Json| !is_blank(value) || (matches!(parameter.kind, Kind::Columns) && !value.is_null());
            let mut given =
                given.iter().filter(|(name, _)| spells(name, parameter)).map(|(_, value)| value).filter(counts);
            let json = given.next().cloned().unwrap_or_else(|| settings.default_text(parameter).into());
            if given.next().is_some() {
                return Err(ParameterError::Repeated(parameter.name));
            }
            let value = parameter.kind.read(&json).ok_or_else(|| ParameterError::Invalid {
                name: parameter.name,
                expectation: parameter.kind.expectation(),
                given: scalar(&json).unwrap_or_else(|| json.to_string()).chars().take(80).collect(),
            })?;
            settings.values.push((parameter, value));
        }
        Ok(settings)
    }

    pub(super) fn default_text(&self, parameter: &Parameter) -> String {
        match parameter.default {
            Initial::Fixed(text) => text.into(),
            Initial::Derived(derive) => derive(self),
        }
    }

    pub fn declares(&self, parameter: &Parameter) -> bool {
        self.values.iter().any(|(own, _)| own.name == parameter.name)
    }

    /// To read a parameter that the study does not declare is a fault in the study.
    pub fn get(&self, parameter: &Parameter) -> &Value {
        let found = self.values.iter().find(|(own, _)| own.name == parameter.name);
        &found.unwrap_or_else(|| panic!("the parameter {} is not declared", parameter.name)).1
    }

    pub fn optional_number(&self, parameter: &Parameter) -> Option<f64> {
        if let Value::Number(number) = self.get(parameter) { Some(*number) } else { None }
    }

    /// 0 if absent.
    pub fn number(&self, parameter: &Parameter) -> f64 {
        self.optional_number(parameter).unwrap_or_default()
    }

    pub fn count(&self, parameter: &Parameter) -> usize {
        self.number(parameter) as usize
    }

    pub fn numbers(&self, parameter: &Parameter) -> &[f64] {
        if let Value::Numbers(numbers) = self.get(parameter) { numbers } else { &[] }
    }

    /// Empty if absent.
    pub fn text(&self, parameter: &Parameter) -> &str {
        if let Value::Text(text) = self.get(parameter) { text } else { "" }
    }

    pub fn optional_text(&self, parameter: &Parameter) -> Option<String> {
        Some(self.text(parameter)).filter(|text| !text.is_empty()).map(String::from)
    }

    pub fn texts(&self, parameter: &Parameter) -> &[String] {
        if let Value::Texts(texts) = self.get(parameter) { texts } else { &[] }
    }

    pub fn flag(&self, parameter: &Parameter) -> bool {
        *self.get(parameter) == Value::Flag(true)
    }

    /// The value as a reader would see it: a choice by its label.
    pub fn label(&self, parameter: &Parameter) -> String {
        let text = self.get(parameter).text();
        let Kind::Choice(choices) = parameter.kind else { return text };
        choices().iter().find(|choice| choice.name == text).map_or(text, |choice| choice.label.into())
    }

    /// The parameters that have a value and a bearing on the result.
    pub fn in_effect(&self) -> impl Iterator<Item = &(&'static Parameter, Value)> {
        let matters = |parameter: &Parameter| (parameter.place)(self) != Place::Machine && (parameter.applies)(self);
        self.values.iter().filter(move |(parameter, value)| *value != Value::Absent && matters(parameter))
    }
}

/// As the object of parameters that gives the same result again.
impl Serialize for Settings {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let none = Value::Texts(Vec::new());
        let emptied = self.values.iter().filter(|(parameter, value)| {
            *value == Value::Absent
                && matches!(parameter.kind, Kind::Columns)
                && !self.default_text(parameter).is_empty()
        });
        let given = self.in_effect().map(|(parameter, value)| (parameter, value));
        let all = given.chain(emptied.map(|(parameter, _)| (parameter, &none)));
        serializer.collect_map(all.map(|(parameter, value)| (camel_case(parameter.name), value)))
    }
}

fn camel_case(name: &str) -> String {
    let mut words = name.split('-');
    let first = words.next().unwrap_or_default().to_string();
    words.fold(first, |text, word| text + &word[..1].to_uppercase() + &word[1..])
}

/// What kebab and camel case have in common.
fn letters(name: &str) -> impl Iterator<Item = u8> {
    name.bytes().filter(|&byte| byte != b'-').map(|byte| byte.to_ascii_lowercase())
}

fn unknown(name: &str, declared: &[Parameter]) -> ParameterError {
    let name: String = name.chars().take(80).collect();
    let squeezed = |name: &str| String::from_iter(letters(name).map(char::from));
    let distance = |parameter: &&Parameter| strsim::osa_distance(&squeezed(&name), &squeezed(parameter.name));
    match declared.iter().min_by_key(distance).filter(|nearest| distance(nearest) <= 2.min(name.len() / 2)) {
        Some(nearest) => {
            ParameterError::Misspelt { name, nearest: nearest.name, expectation: nearest.kind.expectation() }
        }
        None => {
            let known = declared.iter().map(|parameter| parameter.name).collect::<Vec<_>>().join(", ");
            ParameterError::Unknown { name, known }
        }
    }
}
