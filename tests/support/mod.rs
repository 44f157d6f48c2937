pub mod walk;

use postcal::jobs::Workspace;
use postcal::numeric::math::expit;
use postcal::numeric::random::Seed;
use postcal::study::{Context, Error, Request};
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value as Json, json};

pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

pub fn case_file(name: &str) -> Vec<u8> {
    std::fs::read(format!("{}/tests/cases/{name}.csv", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

/// The first object, with the second's entries in place of its own.
pub fn merged(base: &Json, changes: &Json) -> Json {
    [base, changes].into_iter().flat_map(|object| object.as_object().unwrap().clone()).collect()
}

pub fn request(study: &str, values: &Json, has_file: bool) -> Request {
    let values = values.as_object().unwrap().clone();
    Request { study: study.into(), values, file_id: has_file.then_some(1), ..Request::default() }
}

pub fn try_ate(file: &[u8], values: &Json) -> Result<Json, Error> {
    let request = request("ate", &merged(&json!({"treatment": "a", "outcome": "y"}), values), true);
    Ok(json!(Context::new(&request, &Workspace::with_file(file.into()))?.run_all()?))
}

/// The report on a file whose treatment is `a` and whose outcome is `y`.
pub fn ate(file: &[u8], values: &Json) -> Json {
    try_ate(file, values).unwrap_or_else(|error| panic!("{values}: {error}"))
}

/// The number at a path such as `raw/ci/0`.
pub fn number(report: &Json, path: &str) -> f64 {
    report.pointer(&format!("/{path}")).and_then(Json::as_f64).unwrap_or_else(|| panic!("no {path} in {report}"))
}

pub fn has_notice(report: &Json, code: &str) -> bool {
    report["notices"].as_array().unwrap().iter().any(|notice| notice["code"] == code)
}

#[track_caller]
pub fn assert_near(found: f64, right: f64, within: f64, what: impl std::fmt::Display) {
    assert!((found - right).abs() <= within, "{what}: {found} is not within {within} of {right}");
}

#[derive(Clone, Copy)]
pub struct Row {
    pub x: [f64; 2],
    /// The true propensity, until a test changes it.
    pub p: f64,
    pub a: f64,
    pub y: f64,
}

/// A logistic treatment and a linear outcome, with an effect of 2.
pub fn simulate(row_count: usize, seed: usize) -> Vec<Row> {
    let mut stream = Seed::from_text("statistics").child("sample", seed).stream("rows");
    let mut row = || {
        let x = [stream.normal(), stream.normal()];
        let p = expit(0.8 * x[0] - 0.4 * x[1]);
        let a = stream.bernoulli(p);
        Row { x, p, a, y: 2.0 * a + x[0] + 0.5 * x[1] + stream.normal() }
    };
    (0..row_count).map(|_| row()).collect()
}

pub fn csv(rows: impl IntoIterator<Item = Row>) -> Vec<u8> {
    let lines = rows.into_iter().map(|Row { x: [x1, x2], p, a, y }| format!("{x1:?},{x2:?},{p:?},{a},{y:?}\n"));
    format!("x1,x2,p,a,y\n{}", lines.collect::<String>()).into_bytes()
}
