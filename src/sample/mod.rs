//! A table and the roles of its columns to a checked sample.

mod coding;
mod error;
mod observed;
mod plan;
mod treatment;

pub use crate::table::MIN_ARM_ROWS;
pub use error::SampleError;
pub use observed::{Category, Covariate, Covariates, Observed};

use crate::notice::Notice;
use crate::numeric::summary::extent;
use crate::numeric::vector::{gather, sum};
use crate::table::{Source, Table, TableError, format_number};
use crate::words::counted_rows;
use plan::Plan;
use std::rc::Rc;
use treatment::Arms;

/// Column names, by the part that they play.
#[derive(Clone, Debug, Default)]
pub struct Roles {
    pub treatment: String,
    /// The treatment's value in treated rows.
    pub treated: Option<String>,
    pub outcome: String,
    /// `*` stands for every column without another role, except row numbers and keys.
    pub covariates: Vec<String>,
    pub categorical: Vec<String>,
    pub squares: Vec<String>,
    pub score: Option<String>,
    pub prediction: Option<String>,
    pub mu0: Option<String>,
    pub mu1: Option<String>,
}

#[derive(Clone, Debug)]
pub struct Selection {
    pub observed: Rc<Observed>,
    /// Between 0 and 1.
    pub score: Option<Vec<f64>>,
    pub prediction: Option<Vec<f64>>,
    pub mu0: Option<Vec<f64>>,
    pub mu1: Option<Vec<f64>>,
    pub rows_read: usize,
    /// Rows of the table, from 0.
    pub used_rows: Vec<u32>,
    /// With `*` expanded.
    pub covariate_names: Vec<String>,
    pub treated_label: String,
    pub control_label: String,
    pub notices: Vec<Notice>,
}

/// A column without which a row is dropped.
struct Required<'a> {
    source: Source<'a>,
    values: Rc<Vec<f64>>,
}

impl Table {
    /// These covariates in all rows, coded as `select` codes them.
    pub fn covariates(&self, names: &[String]) -> Result<Covariates, SampleError> {
        let plan = Plan::for_covariates(self, &Roles { covariates: names.to_vec(), ..Roles::default() }, &[])?;
        Ok(coding::code(&plan.terms, &self.all_rows())?.covariates)
    }

    pub fn select(&self, roles: &Roles) -> Result<Selection, SampleError> {
        let mut plan = Plan::new(self, roles)?;
        let mut take = |role| plan.take(role);
        let (treatment, outcome) = (take("treatment"), take("outcome"));
        let (treatment, outcome) = treatment.zip(outcome).ok_or(TableError::Empty)?;
        let arms = Arms::find(&treatment, roles.treated.as_deref())?;
        let (treatment, outcome) = (Required { source: treatment, values: arms.values }, Required::new(outcome)?);
        let mut optional = |role| take(role).map(Required::new).transpose();
        let [score, prediction, mu0, mu1] =
            [optional("score")?, optional("prediction")?, optional("mu0")?, optional("mu1")?];

        let supplied = [&score, &prediction, &mu0, &mu1].into_iter().flatten();
        let required: Vec<&Required> = [&treatment, &outcome].into_iter().chain(supplied).collect();
        let (rows, dropped) = self.complete_rows(&required);
        let treated = treatment.in_rows(&rows);
        check_arm_sizes(&treatment.source, &treated, self.row_count() - rows.len())?;
        let measured = |column: Option<Required>| column.map(|column| column.measured(&rows)).transpose();
        let (score, outcome) = (score.map(|score| score.probabilities(&rows)).transpose()?, outcome.varied(&rows)?);
        let coded = coding::code(&plan.terms, &rows)?;
        Ok(Selection {
            observed: Rc::new(Observed { treatment: treated, outcome, covariates: coded.covariates }),
            score,
            prediction: measured(prediction)?,
            mu0: measured(mu0)?,
            mu1: measured(mu1)?,
            rows_read: self.row_count(),
            used_rows: rows,
            covariate_names: coded.names,
            treated_label: arms.treated_label,
            control_label: arms.control_label,
            notices: self.notices().iter().cloned().chain(dropped).chain(plan.notice).chain(coded.notices).collect(),
        })
    }

    /// The treatment comes first.
    fn complete_rows(&self, required: &[&Required]) -> (Vec<u32>, Option<Notice>) {
        let (mut rows, mut causes) = (self.all_rows(), Vec::new());
        for column in required.iter().filter(|column| column.source.gap_count() > 0) {
            rows.retain(|&row| !column.values[row as usize].is_nan());
            causes.push(format!(
                "\"{}\" is missing in {}",
                column.source.name(),
                counted_rows(column.source.gap_count())
            ));
        }
        let notice = (!causes.is_empty()).then(|| {
            let (dropped, read) = (self.row_count() - rows.len(), counted_rows(self.row_count()));
            let treatment = &required[0].values;
            let [controls, treated] = [0.0, 1.0].map(|arm| {
                let all = treatment.iter().filter(|&&a| a == arm).count();
                let kept = rows.iter().filter(|&&row| treatment[row as usize] == arm).count();
                100.0 * (all - kept) as f64 / all.max(1) as f64
            });
            let shares = format!("That is {treated:.0}% of the treated and {controls:.0}% of the controls.");
            let shares = if controls.max(treated) < 0.5 { String::new() } else { format!(" {shares}") };
            Notice::new("rows-dropped", format!("Dropped {dropped} of {read}: {}.{shares}", causes.join("; ")))
        });
        (rows, notice)
    }
}

impl<'a> Required<'a> {
    fn new(source: Source<'a>) -> Result<Self, SampleError> {
        Ok(Self { values: source.numbers()?, source })
    }

    fn in_rows(&self, rows: &[u32]) -> Vec<f64> {
        if rows.len() == self.values.len() { self.values.to_vec() } else { gather(&self.values, rows) }
    }

    fn measured(&self, rows: &[u32]) -> Result<Vec<f64>, SampleError> {
        let values = self.in_rows(rows);
        Ok(self.source.check_size(&values, rows).map(|()| values)?)
    }

    fn varied(&self, rows: &[u32]) -> Result<Vec<f64>, SampleError> {
        let values = self.measured(rows)?;
        match extent(&values) {
            (low, high) if low < high => Ok(values),
            (value, _) => Err(SampleError::ConstantOutcome { column: self.source.name(), value: format_number(value) }),
        }
    }

    fn probabilities(&self, rows: &[u32]) -> Result<Vec<f64>, SampleError> {
        let values = self.in_rows(rows);
        match values.iter().position(|value| !(0.0..=1.0).contains(value)) {
            Some(at) => Err(SampleError::ScoreOutOfRange(self.source.place(rows[at], &format_number(values[at])))),
            None => Ok(values),
        }
    }
}

fn check_arm_sizes(source: &Source, treatment: &[f64], dropped: usize) -> Result<(), SampleError> {
    let treated = sum(treatment) as usize;
    let controls = treatment.len() - treated;
    if treated.min(controls) >= MIN_ARM_ROWS {
        return Ok(());
    }
    let note =
        if dropped > 0 { format!(", after dropping {} with gaps", counted_rows(dropped)) } else { String::new() };
    Err(SampleError::SmallArm { column: source.name(), treated, controls, note })
}
