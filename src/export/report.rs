//! The report as one HTML file, with no script and nothing to fetch.

use super::{WIDTH, methods};
use crate::figure::{self, Body, Figure, Section, Table};
use crate::numeric::rank::sort_by_number;
use crate::plot::{Plot, Theme};
use crate::study::parameters::REPLICATES;
use crate::study::{Context, Findings, Report, cate};
use html_escape::encode_text;

pub fn html(context: &Context, report: &Report) -> String {
    let view = figure::view(report);
    let headline = view.headline.map(|[value, detail]| {
        format!("<p class=\"headline\"><strong>{}</strong> {}</p>\n", encode_text(&value), encode_text(&detail))
    });
    let notices: String = report.notices.iter().map(|notice| element("li", &notice.message)).collect();
    let title = match &report.findings {
        Findings::Ate(findings) => {
            let labels = &findings.analysis.selection.labels;
            format!("The effect of {} on {}", labels.treatment, labels.outcome)
        }
        Findings::Cate(cate::Findings::Table(studied)) => {
            let labels = &studied.selection.labels;
            format!("How the effect of {} on {} varies", labels.treatment, labels.outcome)
        }
        _ => context.study.title.into(),
    };
    let methods = methods::of(context, report);
    let references: String = methods.citations.iter().map(|citation| element("li", citation.full)).collect();
    // In a paper's order: who was studied, whether they can be compared, the effect, and then other methods.
    let mut figures: Vec<&Figure> = view.figures.iter().collect();
    sort_by_number(&mut figures, |figure| match figure.section {
        _ if figure.id == "flow" => 0.0,
        Section::Comparability => 1.0,
        Section::Methods => 3.0,
        _ => 2.0,
    });
    let settings = report.settings.in_effect().map(|(parameter, value)| {
        let done = report.findings.replicates().filter(|_| parameter.name == REPLICATES.name);
        vec![parameter.name.into(), done.map_or_else(|| value.text().replace(',', ", "), |done| done.to_string())]
    });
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
        methods.paragraphs.iter().map(|paragraph| element("p", paragraph)).collect(),
        figures.into_iter().map(figure_html).collect(),
        if references.is_empty() { references } else { format!("<h2>References</h2>\n<ul>\n{references}</ul>\n") },
        element("h2", "Settings"),
        table_html(&Table { header: vec!["Parameter".into(), "Value".into()], rows: settings.collect() }),
        format!(
            "</main>\n<footer>Made with postcal {}, study {}.</footer>\n</html>\n",
            env!("CARGO_PKG_VERSION"),
            context.study.name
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
