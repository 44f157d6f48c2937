//! What a job can see besides its own options.

use super::Key;
use serde::Serialize;
use std::any::Any;
use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::convert::Infallible;
use std::rc::Rc;

type Kept = (Key, Rc<dyn Any>);

/// What one worker keeps between requests: the user's file, and the last value of each costly step.
#[derive(Default)]
pub struct Workspace {
    /// `None` once it has been released.
    file: Option<Vec<u8>>,
    missed_file: Cell<bool>,
    kept: RefCell<BTreeMap<&'static str, Kept>>,
}

impl Workspace {
    pub fn with_file(file: Vec<u8>) -> Self {
        Self { file: Some(file), ..Self::default() }
    }

    pub fn extend_file(&mut self, bytes: &[u8]) {
        self.file.get_or_insert_default().extend_from_slice(bytes);
    }

    /// Leaves the file's memory to the analysis, once its table is kept.
    pub fn release_file(&mut self) {
        self.file = None;
    }

    /// Whether a step has asked for the file since then. Its result is void, and it needs a new workspace.
    pub fn missed_file(&self) -> bool {
        self.missed_file.take()
    }
}

#[derive(Clone, Copy)]
pub struct Desk<'a> {
    workspace: &'a Workspace,
    /// Hears the share done of a long step, such as reading a file.
    pub progress: &'a dyn Fn(f64),
}

impl<'a> Desk<'a> {
    pub fn new(workspace: &'a Workspace) -> Self {
        Self { workspace, progress: &|_| () }
    }

    pub fn file(&self) -> &'a [u8] {
        self.workspace.missed_file.set(self.workspace.file.is_none());
        self.workspace.file.as_deref().unwrap_or_default()
    }

    /// The value last made for `slot` if its options were the same, and otherwise a new one.
    pub fn try_keep<T: 'static, E>(
        &self,
        slot: &'static str,
        options: &impl Serialize,
        make: impl FnOnce() -> Result<T, E>,
    ) -> Result<Rc<T>, E> {
        let key = Key::of(options);
        // Taken out first, so that a stale value is freed before its successor is made.
        let known = self.workspace.kept.borrow_mut().remove(slot).filter(|(known, _)| *known == key);
        let value = match known.and_then(|(_, value)| value.downcast().ok()) {
            Some(value) => value,
            None => Rc::new(make()?),
        };
        self.workspace.kept.borrow_mut().insert(slot, (key, value.clone()));
        Ok(value)
    }

    pub fn keep<T: 'static>(&self, slot: &'static str, options: &impl Serialize, make: impl FnOnce() -> T) -> Rc<T> {
        let Ok(value) = self.try_keep::<T, Infallible>(slot, options, || Ok(make()));
        value
    }
}
