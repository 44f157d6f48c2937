//! The studies: parameters in, report out.
//!
//! A study is a plan of [jobs](crate::jobs), and a summary of their outputs.

pub mod assessment;
pub mod ate;
pub mod cate;
mod context;
pub mod deformation;
mod error;
pub mod fitting;
pub mod groups;
pub mod learners;
pub mod nuisance;
pub mod outcomes;
pub mod parameters;
pub mod pipeline;
pub mod population;
pub mod reading;
pub mod replicates;
pub mod results;
pub mod source;

pub use context::{Context, Request};
pub use error::Error;

use crate::jobs::Outputs;
use crate::notice::Notice;
use crate::parameter::{Parameter, Settings};
use serde::Serialize;

pub static STUDIES: &[Study] = &[deformation::STUDY, learners::STUDY, cate::STUDY, ate::STUDY];

pub struct Study {
    pub name: &'static str,
    /// The lab's name in the page.
    pub title: &'static str,
    pub about: &'static str,
    pub parameters: fn() -> &'static [Parameter],
    pub shortcuts: &'static [Shortcut],
    pub data: DataUse,
    pub plan: fn(&Context, &mut Plan) -> Result<(), Error>,
    pub summarize: fn(&Context, &Outputs) -> Result<Summary, Error>,
}

pub type Plan = crate::jobs::Plan<Error>;
pub type Summary = (Findings, Vec<Notice>);

/// What a study does with a file.
#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum DataUse {
    None,
    /// It takes an official ACIC instance.
    Instance,
    /// It takes the user's table in place of a simulation.
    Table,
    /// It takes the user's table in place of the bundled example.
    TableOrExample,
}

/// Values that the page sets with one button. Empty text restores a default.
#[derive(Serialize)]
pub struct Shortcut {
    pub label: &'static str,
    pub help: &'static str,
    pub values: &'static [(&'static str, &'static str)],
}

#[derive(Serialize)]
pub struct Report {
    pub study: &'static str,
    pub settings: Settings,
    #[serde(flatten)]
    pub findings: Findings,
    pub notices: Vec<Notice>,
}

#[derive(Serialize)]
#[serde(untagged)]
pub enum Findings {
    Deformation(Box<deformation::Findings>),
    Learners(Box<learners::Findings>),
    Cate(cate::Findings),
    Ate(Box<ate::Findings>),
}

impl Findings {
    /// How many replicates a simulation has done, which is fewer than were asked for if it was stopped.
    pub fn replicates(&self) -> Option<usize> {
        match self {
            Self::Deformation(findings) => Some(findings.replicates),
            Self::Learners(findings) => Some(findings.replicates),
            Self::Cate(cate::Findings::Simulated { replicates, .. }) => Some(replicates.replicates),
            Self::Cate(_) | Self::Ate(_) => None,
        }
    }
}

impl Study {
    pub fn named(name: &str) -> Result<&'static Self, Error> {
        STUDIES.iter().find(|study| study.name.eq_ignore_ascii_case(name.trim())).ok_or_else(|| Error::UnknownStudy {
            name: name.into(),
            known: STUDIES.iter().map(|study| study.name).collect::<Vec<_>>().join(", "),
        })
    }
}
