//! Why a study refuses its input.

use crate::estimate::MethodError;
use crate::learn::LearnError;
use crate::notice::{Refusal, Remedy};
use crate::parameter::ParameterError;
use crate::sample::SampleError;
use crate::simulate::acic::InstanceError;
use crate::table::TableError;

#[derive(Clone, Debug, thiserror::Error)]
pub enum Error {
    #[error("There is no study \"{name}\". Choose one of {known}.")]
    UnknownStudy { name: String, known: String },
    #[error("The parameters cannot be read: {0}.")]
    UnreadableRequest(String),
    #[error("The study \"{0}\" simulates its own sample and takes no \"data\".")]
    TakesNoData(&'static str),
    #[error(transparent)]
    Parameter(#[from] ParameterError),
    #[error(transparent)]
    Table(#[from] TableError),
    #[error(transparent)]
    Sample(#[from] SampleError),
    #[error(transparent)]
    Instance(#[from] InstanceError),
    #[error("This file has no true propensity \"e\", so the estimand \"ato\" has no true value. Choose ate or att.")]
    NoTrueOverlap,
    #[error(transparent)]
    Learn(#[from] LearnError),
    #[error(transparent)]
    Method(#[from] MethodError),
    #[error("Choose the \"{0}\" column.")]
    MissingRole(&'static str),
    #[error(
        "Choose the \"covariates\" to adjust for (* takes every unused column), or a \"score\" column of propensities."
    )]
    NothingToAdjustFor,
    #[error("The estimator \"aipw\" needs \"covariates\" for its outcome models. Choose some, or the estimator hajek.")]
    NoOutcomeModels,
    #[error(
        "The arms do not overlap: the scores separate treated rows from controls almost perfectly (AUC {auc:.3}), so \
         there is nobody to compare. {remedy}"
    )]
    NoOverlap { auc: f64, remedy: String },
    #[error(
        "The score \"{column}\" runs backwards: controls score higher than treated rows (AUC {auc:.2}). It may be the \
         chance of being a control. Use 1 minus it, or set \"treated\" to the other arm."
    )]
    Backwards { column: String, auc: f64 },
    #[error("\"trim\" at {trim} leaves {rows} {arm} rows, and an estimate needs at least {least}. Trim less.")]
    OverTrimmed { trim: f64, arm: &'static str, rows: usize, least: usize },
    #[error("Choose a \"{0}\" column, or the \"covariates\" to learn it from (* takes every unused column).")]
    NothingToLearnFrom(&'static str),
    #[error(
        "Effects predicted in-sample would confirm themselves. Use 2 or more \"folds\", or a \"prediction\" column."
    )]
    InSamplePrediction,
    #[error(
        "Row {row} is {arm}, but its score of {score:?} gives it next to no chance of that, so it would outweigh every \
         other row. Use scores further from 0 and 1, or the isotonic \"calibrator\" for learned ones."
    )]
    ImpossibleRow { row: usize, arm: &'static str, score: f64 },
    #[error("There is no export \"{name}\" for this study. Choose from {known}.")]
    UnknownExport { name: String, known: String },
}

impl Error {
    fn cause(&self) -> Option<&dyn Refusal> {
        match self {
            Self::Table(cause) | Self::Sample(SampleError::Table(cause)) => Some(cause),
            _ => None,
        }
    }
}

impl Refusal for Error {
    fn parameter(&self) -> Option<&'static str> {
        match self {
            Self::MissingRole(role) => Some(role),
            _ => self.cause()?.parameter(),
        }
    }

    fn remedies(&self) -> Vec<Remedy> {
        self.cause().map(Refusal::remedies).unwrap_or_default()
    }
}
