//! Shorthand for the tests of reading.

use postcal::parameter::{Kind, Parameter, Value};
use postcal::sample::roles::{COVARIATES, OUTCOME, TREATMENT};
use postcal::sample::{Counterparts, Policy, Roles, SampleError, Selection};
use postcal::table::{ReadOptions, Table, TableError};

pub fn fixture(path: &str) -> Vec<u8> {
    std::fs::read(format!("{}/tests/{path}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

pub fn read(bytes: impl AsRef<[u8]>) -> Result<Table, TableError> {
    Table::read(bytes.as_ref(), &ReadOptions::default(), &mut |_| {})
}

pub fn names(list: &str) -> Vec<String> {
    list.split(',').filter(|name| !name.is_empty()).map(str::to_owned).collect()
}

/// Treatment `a` and outcome `y`.
pub fn roles(covariates: &str) -> Roles {
    with(with(with(Roles::default(), TREATMENT, "a"), OUTCOME, "y"), COVARIATES, covariates)
}

pub fn with(roles: Roles, role: Parameter, text: &str) -> Roles {
    roles.with(
        &role,
        if matches!(role.kind, Kind::Columns) { Value::Texts(names(text)) } else { Value::Text(text.into()) },
    )
}

pub const PLAIN: Policy = Policy { keeps_lost: false, counterparts: Counterparts::None };

pub fn select(bytes: impl AsRef<[u8]>, covariates: &str) -> Result<Selection, SampleError> {
    read(bytes)?.select(&roles(covariates), PLAIN)
}

/// A file of 24 rows with alternating arms, whose further columns are `header` and come from `cells`.
pub fn study(header: &str, cells: impl Fn(usize) -> String) -> String {
    let rows = (0..24).map(|row| format!("{},{}.5,{}\n", row % 2, row % 7, cells(row)));
    format!("a,y,{header}\n") + &rows.collect::<String>()
}

pub fn column_names(selection: &Selection) -> Vec<&str> {
    selection.observed.covariates.columns.iter().map(|column| column.name.as_str()).collect()
}

pub fn notice_codes(selection: &Selection) -> Vec<&str> {
    selection.notices.iter().map(|notice| notice.code.as_str()).collect()
}

/// The treatment, the outcome and the model's columns.
pub fn values(selection: &Selection) -> Vec<&[f64]> {
    let observed = &selection.observed;
    [observed.arms.indicator(1), &observed.response.values[..]]
        .into_iter()
        .chain(observed.covariates.slices())
        .collect()
}

#[track_caller]
pub fn assert_refused<T>(result: Result<T, impl ToString>, parts: &[&str]) {
    let message = result.err().expect("a refusal").to_string();
    for part in parts {
        assert!(message.contains(part), "{part:?} is not in: {message}");
    }
}
