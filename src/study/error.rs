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
    #[error("A \"caliper\" is defined for matching only. Choose that estimator, or leave the caliper out.")]
    CaliperWithoutMatching,
    #[error("Effect predictors are defined for two arms only. Name two \"arms\".")]
    SeveralArms,
    #[error(
        "Columns \"mu0\" and \"mu1\" are not defined with follow-up \"time\". Leave them out, and the hazards are learned."
    )]
    SuppliedWithTimes,
    #[error(
        "Choose the \"covariates\" to adjust for (* takes every unused column), or a \"score\" column of propensities."
    )]
    NothingToAdjustFor,
    #[error("The estimator \"aipw\" needs \"covariates\" for its outcome models. Choose some, or the estimator hajek.")]
    NoOutcomeModels,
    #[error(
        "The arms do not overlap: the scores separate them almost perfectly (AUC {auc:.3}), so too few rows have a \
         counterpart. {remedy}"
    )]
    NoOverlap { auc: f64, remedy: String, has_some: bool },
    #[error(
        "The score \"{column}\" runs backwards: controls score higher than treated rows (AUC {auc:.2}). It may be the \
         chance of being a control. Use 1 minus it, or set \"treated\" to the other arm."
    )]
    Backwards { column: String, auc: f64 },
    #[error("\"trim\" at {trim} leaves {rows} {arm}, and an estimate needs at least {least}. Trim less.")]
    OverTrimmed { trim: f64, arm: String, rows: usize, least: usize },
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

impl Refusal for Error {
    fn parameter(&self) -> Option<&'static str> {
        Some(match self {
            Self::Table(cause) => return cause.parameter(),
            Self::Sample(cause) => return cause.parameter(),
            Self::Method(cause) => cause.feature.told().0,
            Self::CaliperWithoutMatching => "caliper",
            Self::SeveralArms => "arms",
            Self::SuppliedWithTimes => "mu0",
            Self::NothingToAdjustFor | Self::NoOutcomeModels | Self::NoOverlap { .. } | Self::NothingToLearnFrom(_) => {
                "covariates"
            }
            Self::Backwards { .. } => "score",
            Self::OverTrimmed { .. } => "trim",
            Self::InSamplePrediction | Self::Learn(LearnError::InSample | LearnError::Folds { .. }) => "folds",
            _ => return None,
        })
    }

    fn remedies(&self) -> Vec<Remedy> {
        match self {
            Self::Table(cause) => cause.remedies(),
            Self::Sample(cause) => cause.remedies(),
            Self::Method(_) | Self::NoOutcomeModels => vec![Remedy::set("Use the default estimator", "estimator", "")],
            Self::CaliperWithoutMatching => vec![Remedy::set("Leave the caliper out", "caliper", "")],
            Self::NothingToAdjustFor | Self::NothingToLearnFrom(_) => {
                vec![Remedy::set("Adjust for all other columns", "covariates", "*")]
            }
            Self::NoOverlap { has_some: true, .. } => vec![
                Remedy::set("Estimate the effect among the treated", "estimand", "att"),
                Remedy::set("Estimate it where the arms overlap", "estimand", "ato"),
            ],
            Self::OverTrimmed { .. } => vec![Remedy::set("Do not trim", "trim", "")],
            Self::InSamplePrediction | Self::Learn(LearnError::InSample | LearnError::Folds { .. }) => {
                vec![Remedy::set("Use the usual folds", "folds", "")]
            }
            _ => Vec::new(),
        }
    }
}
