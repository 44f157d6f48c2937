//! Damaged files and odd parameters give a refusal, or a report whose every gap is explained.

use crate::support::*;
use postcal::export;
use postcal::jobs::Workspace;
use postcal::numeric::math::{expit, logit};
use postcal::numeric::random::{Seed, Stream};
use postcal::study::{Context, Request};
use serde_json::{Value as Json, json};

fn pick<T: Copy>(stream: &mut Stream, options: &[T]) -> T {
    options[stream.below(options.len())]
}

fn damage_values(rows: &mut [Row], stream: &mut Stream) {
    let size =
        pick(stream, &[0.0, 1.0, -1.0, 0.5, 1e-320, 1e-300, 1e-160, 1e-45, 1e-16, 1.0 - 1e-16, 1e9, 1e49, 1e300]);
    let changes: [fn(Row, f64) -> Row; 14] = [
        |row, size| Row { p: size, ..row },
        |row, size| Row { p: row.p * size, ..row },
        |row, _| Row { p: expit(40.0 * logit(row.p)), ..row },
        |row, _| Row { p: row.p.round(), ..row },
        |row, _| Row { p: row.a, ..row },
        |row, size| Row { y: size, ..row },
        |row, size| Row { y: row.y * size, ..row },
        |row, size| Row { y: row.y + size, ..row },
        |row, _| Row { y: f64::from(row.y > 1.0), ..row },
        |row, _| Row { y: row.a, ..row },
        |row, size| Row { x: [size; 2], ..row },
        |row, size| Row { x: [row.x[0] * size, row.x[1].round()], ..row },
        |row, _| Row { x: [row.x[0], row.a], ..row },
        |row, _| Row { a: 0.0, ..row },
    ];
    let (change, count) = (pick(stream, &changes), pick(stream, &[1, 5, rows.len() / 2, rows.len(), rows.len()]));
    rows[..count].iter_mut().for_each(|row| *row = change(*row, size));
}

fn damaged_file(stream: &mut Stream) -> Vec<u8> {
    let mut rows = simulate(pick(stream, &[24, 50, 70, 90]), stream.below(1000));
    (0..stream.below(4)).for_each(|_| damage_values(&mut rows, stream));
    let mut bytes = csv(rows);
    for _ in 0..pick(stream, &[0, 0, 0, 1, 3]) {
        let at = stream.below(bytes.len());
        bytes.splice(at..=at, pick(stream, &["", ",", "\n", "\"", "e9", "-", "NA", "é", "<", "\0"]).bytes());
    }
    bytes
}

const METHODS: [(&str, &[&str]); 10] = [
    ("calibrator", &["none", "platt", "platt-logit", "beta", "isotonic"]),
    ("estimator", &["hajek", "horvitz-thompson", "aipw", "matching", "stratification"]),
    ("estimand", &["ate", "ate", "att", "att", "ato"]),
    ("strata", &["", "1", "3", "1000"]),
    ("fixedWidth", &["true", "false"]),
    ("replacement", &["true", "false"]),
    ("cap", &["", "", "", "", "", "", "1", "1e9"]),
    ("trim", &["", "", "", "", "", "1e-300", "0.1", "0.45"]),
    ("bins", &["", "2", "50"]),
    ("seed", &["1", "2", "<é>"]),
];
const ANALYSES: [(&str, &[&str]); 8] = [
    ("treatment", &["a"]),
    ("outcome", &["y"]),
    ("covariates", &["x1,x2", "x1,x2", "*", "x2", ""]),
    ("score", &["p", "p", ""]),
    ("squares", &["", "", "", "x1"]),
    ("learner", &["logistic", "logistic", "logistic", "logistic", "lasso", "ridge", "forest", "boosting", "auto"]),
    ("folds", &["1", "2", "2", "2", "2", "3"]),
    ("repeats", &["1"]),
];
/// Each is for [`walk::file`].
const DESIGNS: [(&str, &[&str]); 15] = [
    ("treatment", &["a", "a", "dose"]),
    ("outcome", &["y", "died"]),
    ("covariates", &["x1,x2", "x1,region", "x3,code,size"]),
    ("learner", &["logistic", "logistic", "ridge", "auto"]),
    ("repeats", &["1"]),
    ("calibrator", &["none", "platt-logit", "beta", "isotonic"]),
    ("estimator", &["hajek", "aipw", "aipw", "matching", "stratification"]),
    ("estimand", &["ate", "ate", "att", "ato"]),
    ("cluster", &["", "", "school", "months"]),
    ("sampling-weights", &["", "", "size", "code"]),
    ("sampling-strata", &["", "", "", "block"]),
    ("where", &["", "", "x1 > 0", "x2 < -0.7", "school < 9"]),
    ("by", &["", "", "", "region", "x2", "months"]),
    ("trim", &["", "", "", "0.2"]),
    ("bootstrap", &["", "", "", "", "", "", "", "20"]),
];
const SIMULATIONS: [(&str, &[&str]); 4] = [
    ("n", &["50", "51", "120"]),
    ("replicates", &["1", "2", "3"]),
    ("gamma", &["0.01", "1", "10"]),
    ("gammas", &["1", "0.01,10", "1/3,2"]),
];

const PREDICTIONS: [(&str, &[&str]); 3] =
    [("prediction", &["", "x1", "x2"]), ("mu0", &["", "", "", "x1"]), ("mu1", &["", "", "", "x2"])];
const PREDICTORS: [(&str, &[&str]); 6] = [
    ("n", &["50", "51", "400"]),
    ("replicates", &["1", "3"]),
    ("scale", &["1", "0", "-1", "1e-300"]),
    ("noise", &["0", "1"]),
    ("effect", &["", "none", "linear", "step"]),
    ("nuisance", &["", "estimated"]),
];

fn parameters(stream: &mut Stream, declared: &[(&str, &[&str])]) -> Json {
    let mut values: Json = declared.iter().map(|&(name, options)| (name, pick(stream, options))).collect();
    if stream.below(8) == 0 {
        let odd = json!([null, -1, 0, 1e308, "NaN", "1/0", "0/0", "x1", "y", ",", "\"", [], [[]], {}, true, "é"]);
        let name = pick(stream, declared).0;
        values[name] = odd[stream.below(16)].clone();
    }
    values
}

/// Whether a notice accounts for a missing value at this path, or the value is one that need not exist.
fn is_explained(report: &Json, path: &[&str]) -> bool {
    let notices = report["notices"].as_array().unwrap();
    let lacks_estimate = |side: &str| {
        let is_absence = |notice: &&Json| notice["code"] == "infinite-weight" || notice["code"] == "no-estimate";
        notices
            .iter()
            .filter(is_absence)
            .any(|notice| notice["message"].as_str().unwrap().contains(&format!("The {side} scores")))
    };
    let any = |codes: &[&str]| codes.iter().any(|code| has_notice(report, code));
    path.iter().any(|&field| match field {
        "tableOne" => true,
        "verdict" => report["settings"]["calibrator"] == "none",
        "raw" | "calibrated" | "true" => lacks_estimate(field),
        "noise" => lacks_estimate("raw") || lacks_estimate("calibrated"),
        "by" => any(&["empty-group"]) || lacks_estimate("calibrated"),
        "groups" | "mse" | "overReplicates" => any(&["failed-replicates"]),
        "maxSmd" => any(&["no-covariates"]),
        "logLoss" => any(&["infinite-loss"]),
        "riskRatio" | "oddsRatio" | "hazardRatio" => any(&["no-ratio"]),
        "eValue" => any(&["no-ratio", "no-e-value"]),
        "slope" | "meanAbsErrorSe" => any(&["no-spread"]),
        "blp" | "oracleBlp" => any(&["constant-prediction"]),
        "correlation" => any(&["constant-effect", "constant-prediction"]),
        _ => false,
    })
}

fn unexplained(report: &Json, value: &Json, path: &[&str]) -> Option<String> {
    match value {
        Json::Null => (!is_explained(report, path)).then(|| format!("no notice explains {}", path.join("."))),
        Json::Array(values) => values.iter().find_map(|value| unexplained(report, value, path)),
        Json::Object(fields) => {
            fields.iter().find_map(|(field, value)| unexplained(report, value, &[path, &[field]].concat()))
        }
        _ => None,
    }
}

/// Whether there was a report, or what was wrong with it.
fn attempt(index: usize) -> Result<bool, String> {
    let stream = &mut Seed::from_text("mutation").child("case", index).stream("changes");
    let has_file = !index.is_multiple_of(20);
    let (study, declared) = match index % 40 {
        0 => ("deformation", [&METHODS[..], &SIMULATIONS].concat()),
        20 => ("cate", PREDICTORS.into()),
        10..18 => ("cate", [&ANALYSES[..], &PREDICTIONS].concat()),
        _ => ("ate", [&METHODS[..], &ANALYSES].concat()),
    };
    let mut values = parameters(stream, &declared);
    if index % 20 == 1 {
        values["bootstrap"] = 21.into();
    }
    judge(request(study, &values, has_file), damaged_file(stream))
}

fn attempt_design(index: usize) -> Result<bool, String> {
    let stream = &mut Seed::from_text("designs").child("case", index).stream("changes");
    let mut values = parameters(stream, &DESIGNS);
    if values["treatment"] == "dose" {
        values["arms"] = pick(stream, &["none,low,high", "high,none,low", "none,high"]).into();
    }
    if values["outcome"] == "died" {
        values["time"] = pick(stream, &["none", "months", "code"]).into();
    }
    let study = pick(stream, &["ate", "ate", "cate"]);
    let entries = values.as_object_mut().unwrap();
    entries
        .retain(|name, _| study == "ate" || !["estimator", "estimand", "trim", "bootstrap"].contains(&name.as_str()));
    judge(request(study, &values, true), walk::file()).map_err(|fault| format!("{fault} in {study} {values}"))
}

fn judge(request: Request, file: Vec<u8>) -> Result<bool, String> {
    let (workspace, request) = (Workspace::with_file(file), Request { with_figures: true, ..request });
    let Ok(context) = Context::new(&request, &workspace) else { return Ok(false) };
    let Ok(report) = context.run_all() else { return Ok(false) };
    let as_json = json!(report);
    unexplained(&as_json, &as_json, &[]).map_or(Ok(()), Err)?;
    for kind in export::kinds(&report) {
        for file in export::files(kind, &context, &report).map_err(|error| error.to_string())? {
            let text = String::from_utf8(file.bytes).unwrap();
            if let Some(at) = text.find("NaN").filter(|_| !text.contains("<td>NaN")) {
                return Err(format!("{} has {}", file.name, text[..at + 3].lines().last().unwrap()));
            }
        }
    }
    Ok(true)
}

fn try_cases(attempt: fn(usize) -> Result<bool, String>, cases: impl ExactSizeIterator<Item = usize>) {
    let outcome = |index| std::panic::catch_unwind(|| attempt(index)).unwrap_or(Err("a panic".into()));
    let (mut reports, mut faults, count) = (0, Vec::new(), cases.len());
    for index in cases {
        match outcome(index) {
            Ok(has_report) => reports += usize::from(has_report),
            Err(fault) => faults.push(format!("case {index}: {fault}")),
        }
    }
    assert!(faults.is_empty(), "{}", faults[..faults.len().min(20)].join("\n"));
    assert!(
        (count / 5..count * 9 / 10).contains(&reports),
        "both outcomes should be common, but {reports} of {count} gave a report"
    );
}

#[test]
fn even_cases() {
    try_cases(attempt, (0..10_000).step_by(2));
}

#[test]
fn odd_cases() {
    try_cases(attempt, (1..10_000).step_by(2));
}

#[test]
fn designs_in_any_combination() {
    try_cases(attempt_design, 0..700);
}
