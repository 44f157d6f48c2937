//! A request, checked, and the three steps that answer it: plan, run and report.

use super::parameters::SEED;
use super::{DataUse, Error, Plan, Report, Study};
use crate::jobs::{Desk, Key, Output, Workspace};
use crate::numeric::random::Seed;
use crate::parameter::Settings;
use serde::{Deserialize, Serialize};
use std::rc::Rc;

#[derive(Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Request {
    pub study: String,
    pub values: serde_json::Map<String, serde_json::Value>,
    /// Tells the user's files apart. The workspace holds the bytes.
    pub file_id: Option<u32>,
    /// For the report.
    pub file_name: Option<String>,
    /// Whether to work out what only the figures show.
    pub with_figures: bool,
    /// The ids of the figures that are wanted, if not all are.
    pub figures: Option<Vec<String>>,
    /// Whether the report may lack what those figures do not need.
    #[serde(default)]
    pub only_figures: bool,
}

pub struct Context<'a> {
    pub study: &'static Study,
    pub settings: Settings,
    pub with_figures: bool,
    pub file_id: Option<u32>,
    pub file_name: Option<String>,
    pub desk: Desk<'a>,
    figures: Option<Vec<String>>,
    only_figures: bool,
    request: Key,
}

impl Request {
    pub fn check(&self) -> Result<(&'static Study, Settings), Error> {
        let study = Study::named(&self.study)?;
        if study.data == DataUse::None && self.file_id.is_some() {
            return Err(Error::TakesNoData(study.name));
        }
        Ok((study, Settings::new((study.parameters)(), &self.values, self.file_id.is_some())?))
    }
}

impl<'a> Context<'a> {
    pub fn new(request: &Request, workspace: &'a Workspace) -> Result<Self, Error> {
        let (study, settings) = request.check()?;
        let (with_figures, file_id, file_name) = (request.with_figures, request.file_id, request.file_name.clone());
        Ok(Self {
            study,
            settings,
            with_figures,
            file_id,
            file_name,
            desk: Desk::new(workspace),
            figures: request.figures.clone(),
            only_figures: request.only_figures,
            request: Key::of(request),
        })
    }

    /// Whether any of these figures is wanted.
    pub fn shows(&self, ids: &[&str]) -> bool {
        self.with_figures && self.figures.as_ref().is_none_or(|wanted| wanted.iter().any(|id| ids.contains(&&**id)))
    }

    /// Whether to work out a part of the report that only these figures show.
    pub fn reports(&self, ids: &[&str]) -> bool {
        !self.only_figures || self.shows(ids)
    }

    pub fn seed(&self) -> Seed {
        Seed::from_text(self.settings.text(&SEED))
    }

    pub fn plan(&self) -> Result<Rc<Plan>, Error> {
        self.desk.try_keep("plan", &self.request, || {
            let mut plan = Plan::default();
            (self.study.plan)(self, &mut plan).map(|()| plan)
        })
    }

    /// Runs the job at this place of the plan, given the outputs that it needs.
    pub fn run(&self, job: usize, inputs: Vec<Option<Output>>) -> Result<Output, Error> {
        self.plan()?.run(job, self.desk, inputs)
    }

    /// The findings so far, given the output of every leading job, and of each finished job that none needs.
    pub fn report(&self, finished: Vec<Option<Output>>) -> Result<Report, Error> {
        let (findings, notices) = (self.study.summarize)(self, &self.plan()?.outputs(finished))?;
        Ok(Report { study: self.study.name, settings: self.settings.clone(), findings, notices })
    }

    /// Runs every job in order on this thread.
    pub fn run_all(&self) -> Result<Report, Error> {
        let mut outputs: Vec<Option<Output>> = Vec::new();
        for (place, job) in self.plan()?.jobs.iter().enumerate() {
            outputs.push(Some(self.run(place, job.needs.iter().map(|&need| outputs[need].clone()).collect())?));
        }
        self.report(outputs)
    }
}
