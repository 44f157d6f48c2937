//! Files that a user takes away.

mod columns;
mod language;
pub mod methods;
mod report;
mod script;

use crate::figure::{self, Body, Figure};
use crate::plot::{Plot, Theme};
use crate::sample::Selection;
use crate::study::{Context, Error, Findings, Report, cate};
use crate::table::{write_csv, write_rows};

/// The width of a figure that leaves the page, in CSS pixels.
const WIDTH: f64 = 720.0;

pub struct File {
    pub name: String,
    pub bytes: Vec<u8>,
}

impl File {
    fn new(name: impl Into<String>, bytes: impl Into<Vec<u8>>) -> Self {
        Self { name: name.into(), bytes: bytes.into() }
    }
}

/// The kinds of export that this report has.
pub fn kinds(report: &Report) -> &'static [&'static str] {
    match report.findings {
        Findings::Ate(_) => &["report", "rows", "r", "python", "figures"],
        Findings::Cate(cate::Findings::Table(_)) => &["report", "rows", "figures"],
        _ => &["report", "figures"],
    }
}

pub fn files(kind: &str, context: &Context, report: &Report) -> Result<Vec<File>, Error> {
    Ok(match (kind, &report.findings) {
        ("report", _) => vec![File::new("report.html", report::html(context, report))],
        ("figures", _) => figure::view(report).figures.iter().flat_map(figure_files).collect(),
        ("rows", Findings::Ate(findings)) => {
            vec![rows(context, &findings.analysis.selection, &columns::of_estimate(findings))?]
        }
        ("rows", Findings::Cate(cate::Findings::Table(studied))) => {
            vec![rows(context, &studied.selection, &columns::of_effects(studied))?]
        }
        ("r", Findings::Ate(findings)) => vec![File::new("estimate.R", script::write(&language::R, findings))],
        ("python", Findings::Ate(findings)) => {
            vec![File::new("estimate.py", script::write(&language::PYTHON, findings))]
        }
        _ => return Err(Error::UnknownExport { name: kind.into(), known: kinds(report).join(", ") }),
    })
}

fn rows(context: &Context, selection: &Selection, added: &[columns::Added]) -> Result<File, Error> {
    let added = Vec::from_iter(added.iter().map(|(name, values)| (name.as_str(), &values[..])));
    Ok(File::new("rows.csv", write_rows(&*context.table()?, &selection.used_rows, &added)))
}

fn figure_files(figure: &Figure) -> Vec<File> {
    let image = svg(figure, Theme::Light).map(|svg| File::new(format!("{}.svg", figure.id), svg));
    image.into_iter().chain([File::new(format!("{}.csv", figure.id), csv(figure))]).collect()
}

/// `None` for a table.
pub fn svg(figure: &Figure, theme: Theme) -> Option<String> {
    let Body::Chart(chart) = &figure.body else { return None };
    Some(Plot::new(chart, WIDTH, Some(&figure.title)).svg(theme, &chart.description()))
}

pub fn csv(figure: &Figure) -> Vec<u8> {
    write_csv(figure.sheet())
}
