//! Work that is kept between requests, by a worker or by whoever hands out the jobs, is never stale.

use crate::support::walk::{Start, file, starts};
use crate::support::*;
use postcal::figure;
use postcal::jobs::{Key, Output, Workspace};
use postcal::study::{Context, Error, Request};
use serde_json::{Value as Json, json};
use std::collections::HashMap;

struct Memory {
    workspace: Workspace,
    outputs: HashMap<Key, Output>,
}

impl Memory {
    fn new() -> Self {
        Self { workspace: Workspace::with_file(file()), outputs: HashMap::new() }
    }

    fn answer(&mut self, start: &Start, values: &Json) -> Result<Json, Error> {
        let request = Request { with_figures: true, ..request(start.study, values, start.has_file) };
        let context = Context::new(&request, &self.workspace)?;
        let mut outputs: Vec<Option<Output>> = Vec::new();
        for (place, job) in context.plan()?.jobs.iter().enumerate() {
            let output = match self.outputs.get(&job.key) {
                Some(kept) => kept.clone(),
                None => context.run(place, job.needs.iter().map(|&need| outputs[need].clone()).collect())?,
            };
            self.outputs.insert(job.key, output.clone());
            outputs.push(Some(output));
        }
        let report = context.report(outputs)?;
        Ok(json!([&report, figure::view(&report).figures]))
    }
}

#[test]
fn no_change_of_a_parameter_meets_stale_work() {
    let mut moved = 0;
    for start in starts() {
        let mut memory = Memory::new();
        let first = memory.answer(&start, &start.values).unwrap();
        for (name, values) in start.changes() {
            let [kept, fresh] = [&mut memory, &mut Memory::new()]
                .map(|memory| memory.answer(&start, &values).map_err(|error| error.to_string()));
            assert!(kept == fresh, "{name} in {} {values}", start.study);
            assert!(memory.answer(&start, &start.values).unwrap() == first, "back from {name} in {values}");
            moved += usize::from(fresh.is_ok_and(|answer| answer[1] != first[1]));
        }
    }
    assert!(moved > 300, "only {moved} changes showed in the figures");
}
