//! A parameter and its current value, as the page and `--help` need them.

use super::{Kind, Parameter, Place, Range, Settings, Topic, Value};
use serde::Serialize;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Control {
    name: &'static str,
    label: &'static str,
    help: &'static str,
    kind: &'static str,
    expectation: String,
    range: Option<Range>,
    choices: Vec<OfferedChoice>,
    place: Place,
    topic: Topic,
    values_from: Option<&'static str>,
    applies: bool,
    value: Value,
    text: String,
    default: String,
    blank: &'static str,
    is_default: bool,
}

#[derive(Serialize)]
struct OfferedChoice {
    name: &'static str,
    label: &'static str,
    help: &'static str,
    offered: bool,
}

impl Settings {
    pub fn controls(&self) -> Vec<Control> {
        self.values.iter().map(|(parameter, value)| self.control(parameter, value)).collect()
    }

    fn control(&self, parameter: &Parameter, value: &Value) -> Control {
        let (kind, range, choices) = match parameter.kind {
            Kind::Number(range) => ("number", Some(range), Vec::new()),
            Kind::Numbers(range) => ("numbers", Some(range), Vec::new()),
            Kind::Choice(choices) => ("choice", None, choices()),
            Kind::Choices(choices) => ("choices", None, choices()),
            Kind::Column => ("column", None, Vec::new()),
            Kind::Columns => ("columns", None, Vec::new()),
            Kind::Text => ("text", None, Vec::new()),
            Kind::Texts => ("texts", None, Vec::new()),
            Kind::Seed => ("seed", None, Vec::new()),
            Kind::Flag => ("flag", None, Vec::new()),
        };
        let offer = |choice: &super::Choice| OfferedChoice {
            name: choice.name,
            label: choice.label,
            help: choice.help,
            offered: (choice.offered)(self),
        };
        let default = self.default_text(parameter);
        Control {
            name: parameter.name,
            label: parameter.label,
            help: parameter.help,
            kind,
            expectation: parameter.kind.expectation(),
            range,
            choices: choices.iter().map(offer).collect(),
            place: (parameter.place)(self),
            topic: parameter.topic,
            values_from: parameter.values_from,
            applies: (parameter.applies)(self),
            value: value.clone(),
            text: value.text(),
            is_default: parameter.kind.read(&default.as_str().into()).as_ref() == Some(value),
            default,
            blank: parameter.blank,
        }
    }
}
