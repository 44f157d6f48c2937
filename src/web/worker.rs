//! What a worker calls: the steps of a study.

use super::{Bytes, parse_request, to_js};
use crate::export;
use crate::figure::{self, Body, Figure, Place, Section};
use crate::jobs::{Output, Workspace};
use crate::numeric::random::mix;
use crate::study::Context;
use js_sys::{Function, JsString, Uint8Array};
use serde::Serialize;
use sha2::{Digest, Sha256};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
pub struct Engine {
    workspace: Workspace,
    on_progress: Function,
}

#[derive(Serialize)]
struct Summary {
    /// As JSON, which writes a number that does not exist as null.
    report: String,
    view: Option<View>,
}

#[derive(Serialize)]
struct View {
    headline: Option<[String; 2]>,
    sentence: String,
    figures: Vec<PackedFigure>,
    awaited: Vec<figure::Name>,
    exports: &'static [&'static str],
}

/// A figure that the page hands back whole to have it painted.
#[derive(Serialize)]
struct PackedFigure {
    id: String,
    title: String,
    caption: String,
    place: Place,
    section: Section,
    /// `None` for a table.
    description: Option<String>,
    /// Changes whenever the figure does.
    stamp: u32,
    bytes: Bytes,
}

#[derive(Serialize)]
struct File {
    name: String,
    bytes: Bytes,
}

#[wasm_bindgen]
impl Engine {
    /// The file follows in parts, so that no second copy of it is ever whole.
    #[wasm_bindgen(constructor)]
    pub fn new(file_size: usize, on_progress: Function) -> Self {
        Self { workspace: Workspace::with_file(Vec::with_capacity(file_size)), on_progress }
    }

    pub fn append(&mut self, part: &[u8]) {
        self.workspace.extend_file(part);
    }

    #[wasm_bindgen(js_name = releaseFile)]
    pub fn release_file(&mut self) {
        self.workspace.release_file();
    }

    #[wasm_bindgen(js_name = missedFile)]
    pub fn missed_file(&self) -> bool {
        self.workspace.missed_file()
    }

    pub fn preview(&self, request: &str) -> Result<JsValue, JsValue> {
        self.with_context(request, |context| Ok(to_js(&context.table()?.preview())))
    }

    pub fn sheets(&self, request: &str) -> Result<JsValue, JsValue> {
        self.with_context(request, |context| Ok(to_js(&crate::table::sheet_names(context.file().unwrap_or_default()))))
    }

    /// The SHA-256 of the file. A browser's own is missing from pages that are not served securely.
    pub fn fingerprint(&self, request: &str) -> Result<JsValue, JsValue> {
        self.with_context(request, |context| {
            Ok(Sha256::digest(context.file().unwrap_or_default())
                .iter()
                .map(|byte| format!("{byte:02x}"))
                .collect::<String>()
                .into())
        })
    }

    /// The jobs, as JSON, which is the quicker way to pass thousands.
    pub fn plan(&self, request: &str) -> Result<JsValue, JsValue> {
        self.with_context(request, |context| Ok(json(&context.plan()?.jobs).into()))
    }

    pub fn run(&self, request: &str, job: usize, inputs: Vec<JsValue>) -> Result<JsValue, JsValue> {
        self.with_context(request, |context| Ok(to_js(&Bytes(context.run(job, outputs(inputs))?.0))))
    }

    pub fn summarize(&self, request: &str, finished: Vec<JsValue>) -> Result<JsValue, JsValue> {
        self.with_context(request, |context| {
            let report = context.report(outputs(finished))?;
            let view = context.with_figures.then(|| {
                let figure::View { headline, sentence, figures } = figure::view(&report);
                View {
                    headline,
                    sentence,
                    figures: figures.into_iter().map(pack).collect(),
                    awaited: figure::awaited(&report),
                    exports: export::kinds(&report),
                }
            });
            Ok(to_js(&Summary { report: json(&report), view }))
        })
    }

    /// With no `kinds`, every kind that the report has.
    pub fn export(&self, request: &str, finished: Vec<JsValue>, kinds: Vec<JsString>) -> Result<JsValue, JsValue> {
        self.with_context(request, |context| {
            let report = context.report(outputs(finished))?;
            let mut kinds: Vec<String> = kinds.iter().map(String::from).collect();
            if kinds.is_empty() {
                kinds.extend(export::kinds(&report).iter().map(|&kind| kind.into()));
            }
            let mut files = Vec::new();
            for kind in kinds {
                let made = export::files(&kind, context, &report)?;
                files.extend(made.into_iter().map(|file| File { name: file.name, bytes: Bytes(file.bytes) }));
            }
            Ok(to_js(&files))
        })
    }

    fn with_context(
        &self,
        request: &str,
        step: impl FnOnce(&Context) -> Result<JsValue, JsValue>,
    ) -> Result<JsValue, JsValue> {
        let progress = |share: f64| drop(self.on_progress.call1(&JsValue::NULL, &share.into()));
        let mut context = Context::new(&parse_request(request)?, &self.workspace)?;
        context.desk.progress = &progress;
        step(&context)
    }
}

fn json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("reports and plans are plain data")
}

fn outputs(list: Vec<JsValue>) -> Vec<Option<Output>> {
    list.iter().map(|entry| entry.dyn_ref::<Uint8Array>().map(|bytes| Output(bytes.to_vec()))).collect()
}

fn pack(figure: Figure) -> PackedFigure {
    let Output(bytes) = Output::of(&figure);
    let (words, rest) = bytes.as_chunks::<8>();
    let stamp =
        words.iter().map(|&word| u64::from_le_bytes(word)).chain(rest.iter().map(|&byte| byte.into())).fold(0, mix)
            as u32;
    let Figure { id, title, caption, place, section, body, .. } = figure;
    let description = if let Body::Chart(chart) = body { Some(chart.description()) } else { None };
    PackedFigure { id, title, caption, place, section, description, stamp, bytes: Bytes(bytes) }
}
