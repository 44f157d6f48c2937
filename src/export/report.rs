//! The report as one HTML file, with no script and nothing to fetch.

use super::WIDTH;
use crate::figure::format::count;
use crate::figure::{self, Body, Figure, Table, in_sentence};
use crate::parameter::Settings;
use crate::plot::{Plot, Theme};
use crate::sample::Selection;
use crate::study::{Findings, Report, Study, ate, cate, nuisance, pipeline, source};
use html_escape::encode_text;

const ASSUMPTIONS: &str =
    "The estimate is causal only if every confounder was adjusted for and each row could have been in either arm.";

pub fn html(study: &Study, report: &Report) -> String {
    let view = figure::view(report);
    let headline = view.headline.map(|[value, detail]| {
        format!("<p class=\"headline\"><strong>{}</strong> {}</p>\n", encode_text(&value), encode_text(&detail))
    });
    let notices: String = report.notices.iter().map(|notice| element("li", &notice.message)).collect();
    let [treatment, outcome] = [source::TREATMENT, source::OUTCOME].map(|role| report.settings.label(&role));
    let (title, methods) = match &report.findings {
        Findings::Ate(findings) => {
            (format!("The effect of {treatment} on {outcome}"), methods(findings, &report.settings))
        }
        Findings::Cate(cate::Findings::Table(studied)) => {
            (format!("How the effect of {treatment} on {outcome} varies"), effect_methods(studied, &report.settings))
        }
        _ => (study.title.into(), study.about.into()),
    };
    let settings = report
        .settings
        .in_effect()
        .map(|(parameter, value)| vec![parameter.name.into(), value.text().replace(',', ", ")]);
    [
        "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'\">\n"
            .into(),
        element("title", &title),
        format!("<style>\n{}</style>\n<main>\n", include_str!("report.css")),
        element("h1", &title),
        headline.unwrap_or_default(),
        element("p", &view.sentence),
        if notices.is_empty() { notices } else { format!("<h2>Notices</h2>\n<ul>\n{notices}</ul>\n") },
        element("h2", "Methods"),
        element("p", &methods),
        view.figures.iter().map(figure_html).collect(),
        element("h2", "Settings"),
        table_html(&Table { header: vec!["Parameter".into(), "Value".into()], rows: settings.collect() }),
        format!(
            "</main>\n<footer>Made with postcal {}, study {}.</footer>\n</html>\n",
            env!("CARGO_PKG_VERSION"),
            study.name
        ),
    ]
    .concat()
}

fn element(tag: &str, text: &str) -> String {
    format!("<{tag}>{}</{tag}>\n", encode_text(text))
}

fn figure_html(figure: &Figure) -> String {
    let body = match &figure.body {
        Body::Chart(chart) => Plot::new(chart, WIDTH, None).svg(Theme::Light, &chart.description()),
        Body::Table(table) => table_html(table),
    };
    format!("{}<figure>\n{body}{}</figure>\n", element("h2", &figure.title), element("figcaption", &figure.caption))
}

fn table_html(table: &Table) -> String {
    let row = |tag, cells: &[String]| {
        format!("<tr>{}</tr>\n", cells.iter().map(|cell| element(tag, cell)).collect::<String>())
    };
    format!(
        "<table>\n{}{}</table>\n",
        row("th", &table.header),
        table.rows.iter().map(|cells| row("td", cells)).collect::<String>()
    )
}

/// Which rows and covariates were used.
fn sample_sentences(selection: &Selection) -> Vec<String> {
    let ate::Rows { read, used, treated } = ate::Rows::of(selection);
    let mut sentences =
        vec![format!("Of {} rows, {} were analysed, {} of them treated.", count(read), count(used), count(treated))];
    if !selection.covariate_names.is_empty() {
        sentences.push(format!("The covariates were {}.", selection.covariate_names.join(", ")));
    }
    sentences
}

/// How models were fitted, given the numbers of folds and of repeats.
fn learning(design: Option<[usize; 2]>, settings: &Settings) -> String {
    let learner = match in_sentence(&settings.label(&nuisance::LEARNER)) {
        auto if auto == "auto" => "a combination of linear and tree models".into(),
        other => other,
    };
    match design {
        None => String::new(),
        Some([1, _]) => format!("{learner} on all the rows"),
        Some([folds, 1]) => format!("{learner}, out of fold ({folds} folds)"),
        Some([folds, repeats]) => format!("{learner}, out of fold ({folds} folds, drawn {repeats} times)"),
    }
}

fn effect_methods(studied: &cate::Studied, settings: &Settings) -> String {
    let learned = learning(studied.design, settings);
    let calibrator = in_sentence(&settings.label(&pipeline::CALIBRATOR));
    let origins = [
        (source::SCORE, "Propensity scores", format!(", followed by {calibrator}")),
        (source::MU0, "Outcomes under control", String::new()),
        (source::MU1, "Outcomes under treatment", String::new()),
        (source::PREDICTION, "Predicted effects", ", from the pseudo-outcomes (a DR-learner)".into()),
    ];
    let mut sentences = sample_sentences(&studied.selection);
    sentences.extend(origins.map(|(role, what, how)| match settings.optional_text(&role) {
        Some(column) => format!("{what} were taken from the column {column}."),
        None => format!("{what} were estimated by {learned}{how}."),
    }));
    sentences.push(
        "Doubly robust pseudo-outcomes were regressed on the predictions by least squares (with an HC1 standard error), \
         by isotonic regression and by a monotone spline. Subgroups were proposed on a random half of the rows, and \
         confirmed and estimated on the other."
            .into(),
    );
    sentences.push(ASSUMPTIONS.into());
    sentences.join(" ")
}

fn methods(findings: &ate::Findings, settings: &Settings) -> String {
    let analysis = &findings.analysis;
    let label = |parameter| in_sentence(&settings.label(parameter));
    let (mut sentences, learned) = (sample_sentences(&analysis.selection), learning(analysis.design, settings));
    sentences.push(match settings.optional_text(&source::SCORE) {
        Some(column) => format!("Propensity scores were taken from the column {column}."),
        None => format!("Propensity scores were estimated by {learned}."),
    });
    if analysis.pipeline.calibrator.name != "none" {
        sentences.push(format!("They were calibrated by {}.", label(&pipeline::CALIBRATOR)));
    }
    if !analysis.sample.outcome_models.is_empty() {
        sentences.push(format!("The outcome under each arm was predicted by {learned}."));
    }
    if analysis.sample.is_corrected() {
        sentences.push("Those predictions were corrected by a linear regression of their residuals.".into());
    }
    sentences.push(format!(
        "The effect was averaged over {}. Estimator: {}.",
        label(&pipeline::ESTIMAND),
        settings.label(&pipeline::ESTIMATOR)
    ));
    sentences.push(match findings.resamples {
        0 if analysis.pipeline.method.estimator.name == "matching" && analysis.pipeline.method.replacement => {
            "The 95% interval uses the standard error of Abadie and Imbens.".into()
        }
        0 => "The 95% interval comes from the estimator's influence function.".into(),
        resamples => format!(
            "The 95% interval comes from {} bootstrap resamples, each fitted and calibrated afresh.",
            count(resamples)
        ),
    });
    sentences.push(ASSUMPTIONS.into());
    sentences.join(" ")
}
