//! The studies: parameters in, report out.
//!
//! A study is a list of jobs and a summary. A job's key names everything that its output depends on, so the caller can
//! share jobs among workers and keep their outputs, and a change of one parameter redoes only what it touches.

pub mod assessment;
pub mod ate;
pub mod cate;
mod context;
pub mod deformation;
mod error;
mod job;
pub mod learners;
pub mod nuisance;
pub mod parameters;
pub mod pipeline;
pub mod reading;
pub mod replicates;
pub mod source;

pub use context::{Context, Request, Workspace};
pub use error::Error;
pub use job::{Job, Output, Outputs};

use crate::notice::Notice;
use crate::parameter::{Parameter, Settings};
use serde::Serialize;

pub static STUDIES: &[Study] = &[deformation::STUDY, learners::STUDY, cate::STUDY, ate::STUDY];

pub struct Study {
    pub name: &'static str,
    /// The lab's name in the page.
    pub title: &'static str,
    pub about: &'static str,
    pub parameters: &'static [Parameter],
    pub shortcuts: &'static [Shortcut],
    pub data: DataUse,
    pub plan: fn(&Context) -> Result<Vec<Job>, Error>,
    /// Runs the job with this index, given the outputs that it needs.
    pub run: fn(&Context, usize, &Outputs) -> Result<Output, Error>,
    /// The findings so far. It is given the output of every leading job, and of each finished job that none needs.
    pub summarize: fn(&Context, &Outputs) -> Result<Summary, Error>,
}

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

impl Study {
    pub fn named(name: &str) -> Result<&'static Self, Error> {
        STUDIES.iter().find(|study| study.name.eq_ignore_ascii_case(name.trim())).ok_or_else(|| Error::UnknownStudy {
            name: name.into(),
            known: STUDIES.iter().map(|study| study.name).collect::<Vec<_>>().join(", "),
        })
    }
}

impl Context<'_> {
    pub fn report(&self, outputs: &Outputs) -> Result<Report, Error> {
        let (findings, notices) = (self.study.summarize)(self, outputs)?;
        Ok(Report { study: self.study.name, settings: self.settings.clone(), findings, notices })
    }

    /// Runs every job in order on this thread.
    pub fn run_all(&self) -> Result<Report, Error> {
        let mut outputs = Vec::new();
        for (index, job) in (self.study.plan)(self)?.iter().enumerate() {
            let inputs = Outputs(job.needs.iter().map(|&need| Option::clone(&outputs[need])).collect());
            outputs.push(Some((self.study.run)(self, index, &inputs)?));
        }
        self.report(&Outputs(outputs))
    }
}
