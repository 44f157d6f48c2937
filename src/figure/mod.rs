//! A report as figures and sentences. Everything here is plain data, which `plot` draws.

mod ate;
mod axis;
mod cate;
pub mod chart;
mod deformation;
pub mod format;
mod learners;
mod mechanism;
pub mod reading;
mod reliability;
mod replicates;
mod sample;
mod sheet;

use crate::study::{Findings, Report};
use chart::{Chart, Panel};
use serde::{Deserialize, Serialize};

/// What a lab shows.
#[derive(Clone, Debug, Default)]
pub struct View {
    /// The one number to take away, and what it is.
    pub headline: Option<[String; 2]>,
    /// The result in plain words.
    pub sentence: String,
    pub figures: Vec<Figure>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Figure {
    /// Embeds choose figures by it, so it never changes.
    pub id: String,
    pub title: String,
    /// How to read it, with its terms explained.
    pub caption: String,
    pub place: Place,
    pub section: Section,
    pub body: Body,
    /// All the values, where a chart has room for only some.
    pub values: Option<Table>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Place {
    /// On the first screen, following the controls.
    Top,
    /// Further down, in half of the width or all of it.
    Half,
    Wide,
}

/// The question that a figure answers, in the analysis of a table.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Section {
    /// Can these arms be compared?
    Comparability,
    Effect,
    /// Would another method agree?
    Methods,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Body {
    Chart(Chart),
    Table(Table),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Table {
    pub header: Vec<String>,
    pub rows: Vec<Vec<String>>,
}

pub fn view(report: &Report) -> View {
    match &report.findings {
        Findings::Deformation(findings) => deformation::view(findings, &report.settings),
        Findings::Learners(findings) => learners::view(findings, &report.settings),
        Findings::Cate(findings) => cate::view(findings, &report.settings),
        Findings::Ate(findings) => ate::view(findings, &report.settings),
    }
}

/// A figure's id and its title.
pub type Name = [&'static str; 2];

/// The figures that come after the first result, whether or not they have yet.
pub fn awaited(report: &Report) -> Vec<Name> {
    match &report.findings {
        Findings::Deformation(_) => deformation::awaited(),
        Findings::Learners(_) => learners::awaited(&report.settings),
        Findings::Cate(crate::study::cate::Findings::Simulated { .. }) => cate::AWAITED.into(),
        Findings::Ate(_) => ate::AWAITED.into(),
        Findings::Cate(_) => Vec::new(),
    }
}

impl Figure {
    fn named([id, title]: Name, body: impl Into<Body>) -> Self {
        Self::new(id, title, body)
    }

    fn new(id: &str, title: impl Into<String>, body: impl Into<Body>) -> Self {
        Self {
            id: id.into(),
            title: title.into(),
            caption: String::new(),
            place: Place::Half,
            section: Section::Effect,
            body: body.into(),
            values: None,
        }
    }

    fn caption(self, caption: impl Into<String>) -> Self {
        Self { caption: caption.into(), ..self }
    }

    fn place(self, place: Place) -> Self {
        Self { place, ..self }
    }

    fn section(self, section: Section) -> Self {
        Self { section, ..self }
    }

    /// The figure's values, with a chart's numbers written by `write`.
    pub fn table(&self, write: fn(f64) -> String) -> Table {
        match (&self.body, &self.values) {
            (Body::Table(table), _) | (_, Some(table)) => table.clone(),
            (Body::Chart(chart), None) => chart.table(write),
        }
    }
}

impl Body {
    /// Side by side for as long as each has `min_panel_width` pixels.
    fn panels(panels: impl IntoIterator<Item = Panel>, min_panel_width: f64) -> Self {
        Self::Chart(Chart { panels: panels.into_iter().collect(), min_panel_width })
    }

    /// For any number of columns, make a [`Table`].
    fn table<const N: usize>(header: [&str; N], rows: impl IntoIterator<Item = [String; N]>) -> Self {
        Self::Table(Table { header: header.map(String::from).into(), rows: rows.into_iter().map(Vec::from).collect() })
    }
}

impl From<Panel> for Body {
    fn from(panel: Panel) -> Self {
        Self::panels([panel], 1.0)
    }
}

/// A label as it reads inside a sentence: in lower case, unless it begins with someone's name.
pub fn in_sentence(label: &str) -> String {
    let mut letters = label.chars();
    match letters.next() {
        Some(first) if !["Platt", "Hájek", "Horvitz"].iter().any(|name| label.starts_with(name)) => {
            first.to_lowercase().chain(letters).collect()
        }
        _ => label.into(),
    }
}
