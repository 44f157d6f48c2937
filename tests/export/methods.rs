//! The methods text tells of every setting that moves the result.

use crate::support::walk::{Start, file, starts};
use crate::support::*;
use postcal::export::methods;
use postcal::jobs::Workspace;
use postcal::study::Context;
use serde_json::{Value as Json, json};

/// The estimate with its interval, and the text.
fn told(start: &Start, values: &Json) -> Option<(Json, String)> {
    let workspace = Workspace::with_file(file());
    let context = Context::new(&request(start.study, values, true), &workspace).ok()?;
    let report = context.run_all().ok()?;
    let (text, report) = (methods::of(&context, &report).paragraphs.join("\n"), json!(report));
    Some((json!([report["calibrated"]["ci"], report["average"]["ci"], report["blp"], report["by"]]), text))
}

#[test]
fn a_setting_that_changes_the_estimate_changes_the_text() {
    let (mut untold, mut moved) = (Vec::new(), 0);
    for start in starts().into_iter().filter(|start| start.has_file) {
        let (estimate, text) = told(&start, &start.values).unwrap();
        for (name, values) in start.changes() {
            let Some(after) = told(&start, &values).filter(|after| after.0 != estimate) else { continue };
            moved += 1;
            if after.1 == text {
                untold.push(format!("{name} in {} {values}", start.study));
            }
        }
    }
    assert!(untold.is_empty(), "{}", untold.join("\n"));
    assert!(moved > 200, "only {moved} changes moved the estimate");
}
