//! What a study can see while it runs.

use super::parameters::SEED;
use super::{DataUse, Error, Study};
use crate::numeric::random::Seed;
use crate::parameter::{Parameter, Settings};
use serde::Deserialize;
use std::any::Any;
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::convert::Infallible;
use std::rc::Rc;

#[derive(Default, Deserialize)]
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
}

type Kept = (String, Rc<dyn Any>);

/// What one worker keeps between requests: the user's file, and the last value of each costly step.
#[derive(Default)]
pub struct Workspace {
    file: Vec<u8>,
    kept: RefCell<BTreeMap<&'static str, Kept>>,
}

impl Workspace {
    pub fn with_file(file: Vec<u8>) -> Self {
        Self { file, kept: RefCell::default() }
    }

    pub fn extend_file(&mut self, bytes: &[u8]) {
        self.file.extend_from_slice(bytes);
    }
}

pub struct Context<'a> {
    pub study: &'static Study,
    pub settings: Settings,
    pub with_figures: bool,
    /// Hears the share done of a long step, such as reading a file.
    pub progress: &'a dyn Fn(f64),
    file_id: Option<u32>,
    workspace: &'a Workspace,
}

impl Request {
    pub fn check(&self) -> Result<(&'static Study, Settings), Error> {
        let study = Study::named(&self.study)?;
        if study.data == DataUse::None && self.file_id.is_some() {
            return Err(Error::TakesNoData(study.name));
        }
        Ok((study, Settings::new(study.parameters, &self.values, self.file_id.is_some())?))
    }
}

impl<'a> Context<'a> {
    pub fn new(request: &Request, workspace: &'a Workspace) -> Result<Self, Error> {
        let (study, settings) = request.check()?;
        let Request { with_figures, file_id, .. } = *request;
        Ok(Self { study, settings, with_figures, progress: &|_| (), file_id, workspace })
    }

    pub fn file(&self) -> Option<&'a [u8]> {
        self.file_id.map(|_| self.workspace.file.as_slice())
    }

    pub fn seed(&self) -> Seed {
        Seed::from_text(self.settings.text(&SEED))
    }

    /// Text that differs whenever the study, the file or one of these parameters does.
    pub fn key(&self, groups: &[&[Parameter]]) -> String {
        let values: Vec<_> = groups.iter().copied().flatten().map(|parameter| self.settings.get(parameter)).collect();
        serde_json::json!([self.study.name, self.file_id, values]).to_string()
    }

    /// The value last made for `slot` if its key was the same, and otherwise a new one.
    pub fn try_keep<T: 'static, E>(
        &self,
        slot: &'static str,
        key: String,
        make: impl FnOnce() -> Result<T, E>,
    ) -> Result<Rc<T>, E> {
        // Taken out first, so that a stale value is freed before its successor is made.
        let known = self.workspace.kept.borrow_mut().remove(slot).filter(|(known, _)| *known == key);
        let value = match known.and_then(|(_, value)| value.downcast().ok()) {
            Some(value) => value,
            None => Rc::new(make()?),
        };
        self.workspace.kept.borrow_mut().insert(slot, (key, value.clone()));
        Ok(value)
    }

    pub fn keep<T: 'static>(&self, slot: &'static str, key: String, make: impl FnOnce() -> T) -> Rc<T> {
        let Ok(value) = self.try_keep::<T, Infallible>(slot, key, || Ok(make()));
        value
    }
}
