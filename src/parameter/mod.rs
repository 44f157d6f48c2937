//! Parameter declarations. One declaration drives validation, the controls, links, attributes and `--help`.

mod control;
mod settings;
mod value;

pub use control::Control;
pub use settings::{ParameterError, Settings};
pub use value::Value;

use serde::Serialize;

#[derive(Clone, Copy)]
pub struct Parameter {
    /// In kebab case. The JavaScript API spells it in camel case.
    pub name: &'static str,
    pub label: &'static str,
    pub help: &'static str,
    pub kind: Kind,
    pub default: Initial,
    /// What having no value means, in a word.
    pub blank: &'static str,
    pub place: fn(&Settings) -> Place,
    pub topic: Topic,
    /// The role among whose column's values this one's are chosen.
    pub values_from: Option<&'static str>,
    /// Whether it has any effect, given the other values. The page hides its control otherwise.
    pub applies: fn(&Settings) -> bool,
}

#[derive(Clone, Copy)]
pub enum Kind {
    Number(Range),
    Numbers(Range),
    Choice(fn() -> Vec<Choice>),
    Choices(fn() -> Vec<Choice>),
    Column,
    Columns,
    Text,
    /// A list of texts.
    Texts,
    Seed,
    Flag,
}

/// A default, written as a user would type it. Empty text means that there is no value.
#[derive(Clone, Copy)]
pub enum Initial {
    Fixed(&'static str),
    /// From the parameters declared before this one.
    Derived(fn(&Settings) -> String),
}

/// Where the page puts the control.
#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Place {
    /// The one control on a simulation's first screen. The main ones are then a press away.
    Lead,
    Main,
    Folded,
    /// Beside the preview of the table. These speak of the user's file, so a link never carries them.
    Table,
    /// Nowhere: it changes how the work is done, not its result.
    Machine,
}

/// The step of an analysis that a parameter belongs to.
#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Topic {
    /// How the file is read.
    Reading,
    /// Who is compared, and on what. Every analysis sets these, where they apply.
    Question,
    /// What few questions need: follow-up times, a filter, subgroups.
    Refinement,
    /// What is adjusted for.
    Adjustment,
    /// How the rows were sampled.
    Sampling,
    /// Columns that stand in for a learner.
    Supplied,
    Method,
}

#[derive(Clone, Copy, Serialize)]
pub struct Range {
    pub min: f64,
    pub max: f64,
    pub whole: bool,
    pub slider: Option<Slider>,
}

/// The part of a range that a slider covers. The rest can be typed.
#[derive(Clone, Copy, Serialize)]
pub struct Slider {
    pub from: f64,
    pub to: f64,
    pub log: bool,
}

#[derive(Clone, Copy)]
pub struct Choice {
    pub name: &'static str,
    pub label: &'static str,
    pub help: &'static str,
    /// Whether the page offers it, given the other values.
    pub offered: fn(&Settings) -> bool,
}

impl Parameter {
    pub const fn new(name: &'static str, label: &'static str, kind: Kind, help: &'static str) -> Self {
        Self {
            name,
            label,
            help,
            kind,
            default: Initial::Fixed(""),
            blank: "",
            place: |_| Place::Folded,
            topic: Topic::Method,
            values_from: None,
            applies: |_| true,
        }
    }

    pub const fn default(self, text: &'static str) -> Self {
        Self { default: Initial::Fixed(text), ..self }
    }

    pub const fn derived(self, default: fn(&Settings) -> String) -> Self {
        Self { default: Initial::Derived(default), ..self }
    }

    pub const fn blank(self, blank: &'static str) -> Self {
        Self { blank, ..self }
    }

    pub const fn place(self, place: fn(&Settings) -> Place) -> Self {
        Self { place, ..self }
    }

    /// It speaks of the user's table.
    pub const fn of_table(self, topic: Topic) -> Self {
        Self { topic, ..self.place(|_| Place::Table) }
    }

    pub const fn values_from(self, role: &'static str) -> Self {
        Self { values_from: Some(role), ..self }
    }

    pub const fn lead(self) -> Self {
        self.place(|_| Place::Lead)
    }

    pub const fn main(self) -> Self {
        self.place(|_| Place::Main)
    }

    pub const fn when(self, applies: fn(&Settings) -> bool) -> Self {
        Self { applies, ..self }
    }
}

impl Range {
    pub const fn real(min: f64, max: f64) -> Self {
        Self { min, max, whole: false, slider: None }
    }

    pub const fn whole(min: u32, max: u32) -> Self {
        Self { min: min as f64, max: max as f64, whole: true, slider: None }
    }

    pub const fn slider(self, from: f64, to: f64) -> Self {
        Self { slider: Some(Slider { from, to, log: false }), ..self }
    }

    pub const fn log_slider(self, from: f64, to: f64) -> Self {
        Self { slider: Some(Slider { from, to, log: true }), ..self }
    }
}

impl Choice {
    pub const fn new(name: &'static str, label: &'static str, help: &'static str) -> Self {
        Self { name, label, help, offered: |_| true }
    }

    pub const fn when(self, offered: fn(&Settings) -> bool) -> Self {
        Self { offered, ..self }
    }
}

/// The value of the choice that has this name, or else the first.
pub fn chosen<T: Copy>(table: &[(T, Choice)], name: &str) -> T {
    table.iter().find(|(_, choice)| choice.name == name).unwrap_or(&table[0]).0
}
