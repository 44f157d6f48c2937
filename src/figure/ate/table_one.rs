//! The covariates by arm, as a journal's first table.

use crate::diagnose::table_one::{Comparison, Line};
use crate::figure::format::{count, fixed, with_error};
use crate::figure::{Body, Figure, Place, Table};
use crate::study::ate::Findings;
use crate::weigh::Estimand;

pub fn table_one(findings: &Findings) -> Option<Figure> {
    let (selection, lines) = (&findings.analysis.selection, &findings.table_one);
    let (arms, is_sampled) = (&selection.observed.arms, selection.observed.sampling.unequal_weights().is_some());
    let has_gaps = lines.iter().any(|line| line.missing > 0);
    let mut header = vec!["Characteristic".to_owned()];
    header.extend(has_gaps.then(|| "Missing".into()));
    for stage in ["Before", "After"] {
        header.extend(arms.labels.iter().map(|arm| format!("{stage}: {} = {arm}", selection.labels.treatment)));
        header.extend(["SMD", "variance ratio"].map(|measure| format!("{stage}: {measure}")));
    }
    let mut sizes = vec!["Rows (effective rows after)".to_owned()];
    sizes.extend(has_gaps.then(String::new));
    sizes.extend(arms.all().map(|arm| count(arms.size(arm))).chain([String::new(), String::new()]));
    sizes.extend(
        findings
            .reported
            .calibrated
            .assessment
            .effective_sizes
            .iter()
            .map(|&size| fixed(size, 0))
            .chain([String::new(), String::new()]),
    );
    let row = |(at, line): (usize, &Line)| {
        let is_first = at == 0 || lines[at - 1].variable != line.variable;
        let name = match &line.level {
            Some(level) => format!("{}: {level}", line.label),
            None => format!("{}{}", line.label, if line.is_binary { " = 1" } else { "" }),
        };
        let missing = has_gaps.then(|| if is_first { count(line.missing) } else { String::new() });
        [name]
            .into_iter()
            .chain(missing)
            .chain([&line.before, &line.after].into_iter().flat_map(|stage| cells(line, stage)))
            .collect()
    };
    let table = Table { header, rows: [sizes].into_iter().chain(lines.iter().enumerate().map(row)).collect() };
    let unit = match findings.analysis.setup.pipeline.method.policy.estimand {
        Estimand::Att => "the treated rows'",
        _ => "the pooled",
    };
    let caption = format!(
        "Mean (standard deviation) or per cent, among the rows that have a value. {}The standardised mean difference (SMD) is \
         over {unit} standard deviation before weighting, and is usually called balanced within 0.1; a variance ratio, from \
         0.5 to 2.{}",
        if is_sampled { "Both halves have the sampling weights. " } else { "" },
        if arms.count() > 2 { " Both are for the arm that is furthest from the first." } else { "" }
    );
    let figure = Figure::new("table-one", "Table 1: the arms before and after weighting", Body::Table(table));
    (!lines.is_empty()).then(|| figure.caption(caption).place(Place::Wide))
}

fn cells(line: &Line, stage: &Comparison) -> Vec<String> {
    // One precision serves the whole line: about a hundredth of its spread.
    let precision = line.before.sds.iter().copied().fold(0.0, f64::max) / 10.0;
    let cell = |(&mean, &sd): (&f64, &f64)| match line.is_binary {
        _ if mean.is_nan() => "–".into(),
        true => format!("{}%", fixed(100.0 * mean, 1)),
        false => format!("{} ({})", with_error(mean, precision), with_error(sd, precision)),
    };
    let measures = [fixed(stage.smd, 3), stage.variance_ratio.map(|ratio| fixed(ratio, 2)).unwrap_or_default()];
    stage.means.iter().zip(&stage.sds).map(cell).chain(measures).collect()
}
