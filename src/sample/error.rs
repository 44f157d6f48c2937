//! Why a table and its roles make no sample, and what to do about it.

use super::groups::MAX_GROUPS;
use super::{MAX_ARMS, MIN_ARM_ROWS};
use crate::notice::{Edit, Refusal, Remedy};
use crate::parameter::Value;
use crate::table::{Place, TableError};
use crate::words::{excerpt, listed};

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum SampleError {
    #[error(transparent)]
    Table(#[from] TableError),
    #[error("Choose the \"{0}\" column.")]
    RoleNotSet(&'static str),
    #[error("{cause}")]
    NoColumn { role: &'static str, name: String, cause: TableError },
    #[error("Column \"{column}\" is in both \"{first}\" and \"{second}\". Take it out of one of them.")]
    TwoRoles { column: String, first: &'static str, second: &'static str },
    #[error("Column \"{column}\" has no value \"{value}\". Set \"{role}\" to one of {}.", listed(known))]
    UnknownValue { role: &'static str, column: String, value: String, known: Vec<String> },
    #[error("\"interactions\" has \"{0}\", which is not two columns with a colon between them, such as age:sex.")]
    NotAPair(String),
    #[error("In \"where\", the condition \"{}\" {problem}", excerpt(condition))]
    Condition { condition: String, problem: String },
    #[error(
        "{0}, but a score is a probability, between 0 and 1. Divide percentages by 100, and turn log-odds into probabilities."
    )]
    ScoreOutOfRange(Place),
    #[error(
        "Column \"{column}\" makes {count} groups, and \"by\" takes from 2 to {MAX_GROUPS}. Choose another column, or merge its levels."
    )]
    GroupCount { column: String, count: usize },

    #[error(
        "{place}, a third value beside {}. Name the values to compare in \"arms\", the reference first. Rows with any \
         other are left out.",
        listed(two).replace("\", \"", "\" and \"")
    )]
    ThirdArm { place: Box<Place>, two: [String; 2], all: Vec<String> },
    #[error("Column \"{column}\" does not say which arm is treated: set \"treated\" to {} or {}.", excerpt(&values[0]), excerpt(&values[1]))]
    TreatedNotSet { column: String, values: [String; 2] },
    #[error("\"arms\" takes from 2 to {MAX_ARMS} different values of the treatment, the reference first.")]
    ArmCount,
    #[error("The value of \"treated\" is not one of the \"arms\". Add it to them, or leave it out.")]
    TreatedNotAnArm,
    #[error(
        "Column \"{column}\" has the one value \"{value}\" in the rows used. There must be both treated and control rows."
    )]
    OneArm { column: String, value: String },
    #[error(
        "Column \"{column}\" gives {sizes}{note}. Each arm needs at least {MIN_ARM_ROWS}: add rows, or check the choice of treatment and \"arms\"."
    )]
    SmallArm { column: String, sizes: String, note: String },
    #[error("A \"{0}\" column is defined for two arms only. Name two \"arms\", or leave it out.")]
    TwoArmsOnly(&'static str),
    #[error(
        "The arms do not overlap. {emptiness} That leaves too few rows to compare. Leave \"{column}\" out if it follows \
         from the treatment or only names rows."
    )]
    NoCounterparts { emptiness: String, column: String },

    #[error(
        "The outcome \"{column}\" is {value} in every row used, so there is no effect to estimate. Choose another column."
    )]
    ConstantOutcome { column: String, value: String },
    #[error("The outcome \"{column}\" has the two values {}, and does not say which is the event. Set \"event\" to it.", listed(values).replace("\", \"", "\" and \""))]
    EventNotSet { column: String, values: Vec<String> },
    #[error(
        "With \"{role}\", the outcome says whether an event happened, but \"{column}\" has many values. Choose another outcome, name the \"event\" among a few, or leave \"{role}\" out."
    )]
    NotEvents { column: String, role: &'static str },
    #[error(
        "Is \"{}\" the follow-up time? Rows were followed for different lengths of time, so a plain count of events \
         would favour the arm that was followed less long. Set \"time\" to {}, or to none if every row was followed alike.",
        excerpt(&columns[0]), listed(columns).replace("\", \"", "\" or \"")
    )]
    FollowUpIgnored { columns: Vec<String> },
    #[error("{0}, but a follow-up time cannot be negative. Correct the cell, or leave such rows out with \"where\".")]
    NegativeTime(Place),
    #[error(
        "Column \"{column}\" holds dates, but \"time\" needs lengths of follow-up. Subtract each row's date of entry."
    )]
    DatesAsTimes { column: String },
    #[error(
        "The \"horizon\" of {horizon} is past the follow-up of the {arm}, which ends at {longest}. Choose an earlier one, such as {usual}."
    )]
    PastFollowUp { horizon: String, arm: String, longest: String, usual: String },
    #[error("No row has an event by the \"horizon\" of {horizon}. Choose a later one.")]
    NoEventYet { horizon: String },
    #[error("A \"horizon\" needs the column of follow-up times. Set \"time\", or leave the horizon out.")]
    HorizonWithoutTime,

    #[error("{0}, but a sampling weight cannot be negative. Correct the cell, or make it 0 to leave the row out.")]
    NegativeWeight(Place),
    #[error(
        "Column \"{column}\" has a gap in row {row}, but \"{role}\" needs a value in every row. Fill it in, or leave such rows out with \"where\" ({column} != NA)."
    )]
    KeyMissing { role: &'static str, column: String, row: u32 },
    #[error(
        "Column \"{column}\" puts the {rows} in too few clusters: {count}, where an interval needs at least {least}. \
         Choose a finer \"cluster\", or set it to none and adjust for the column as a covariate."
    )]
    FewClusters { column: String, rows: String, count: usize, least: usize },
    #[error(
        "Stratum \"{stratum}\" of column \"{column}\" has only one sampling unit, so its variance is unknown. Merge it with a similar stratum."
    )]
    LoneUnit { column: String, stratum: String },
}

impl Refusal for SampleError {
    fn parameter(&self) -> Option<&'static str> {
        Some(match self {
            Self::Table(cause) => return cause.parameter(),
            Self::RoleNotSet(role) | Self::TwoArmsOnly(role) | Self::TwoRoles { second: role, .. } => role,
            Self::NoColumn { role, .. } | Self::UnknownValue { role, .. } => role,
            Self::NotEvents { role, .. } | Self::KeyMissing { role, .. } => role,
            Self::NotAPair(_) => "interactions",
            Self::Condition { .. } => "where",
            Self::ScoreOutOfRange(_) => "score",
            Self::GroupCount { .. } => "by",
            Self::ThirdArm { .. } | Self::ArmCount => "arms",
            Self::TreatedNotSet { .. } | Self::TreatedNotAnArm => "treated",
            Self::OneArm { .. } | Self::SmallArm { .. } => "treatment",
            Self::NoCounterparts { .. } => "covariates",
            Self::ConstantOutcome { .. } => "outcome",
            Self::EventNotSet { .. } => "event",
            Self::FollowUpIgnored { .. } | Self::NegativeTime(_) | Self::DatesAsTimes { .. } => "time",
            Self::HorizonWithoutTime => "time",
            Self::PastFollowUp { .. } | Self::NoEventYet { .. } => "horizon",
            Self::NegativeWeight(_) => "sampling-weights",
            Self::FewClusters { .. } => "cluster",
            Self::LoneUnit { .. } => "sampling-strata",
        })
    }

    fn remedies(&self) -> Vec<Remedy> {
        let each = |values: &[String], parameter, says: &str| -> Vec<Remedy> {
            values.iter().map(|value| Remedy::set(format!("{} {says}", excerpt(value)), parameter, value)).collect()
        };
        let compare = |label, arms: &[String]| Remedy::set(label, "arms", Value::Texts(arms.to_vec()).text());
        match self {
            Self::Table(cause) => cause.remedies(),
            Self::NoColumn { role: role @ ("covariates" | "categorical" | "squares"), name, .. } => {
                vec![Remedy::new(format!("Leave out {}", excerpt(name)), role, Edit::Remove, name)]
            }
            Self::NoColumn { role, .. } | Self::UnknownValue { role, .. } | Self::NotEvents { role, .. } => {
                vec![Remedy::set("Clear it", role, "")]
            }
            Self::Condition { condition, .. } => {
                vec![Remedy::new("Take this condition out", "where", Edit::Remove, condition)]
            }
            Self::ThirdArm { two, all, .. } => {
                let pair = compare(format!("Compare {} with {}", excerpt(&two[1]), excerpt(&two[0])), two);
                let every = (all.len() <= MAX_ARMS).then(|| compare(format!("Compare all {} arms", all.len()), all));
                every.into_iter().chain([pair]).collect()
            }
            Self::TreatedNotSet { values, .. } => each(values, "treated", "is treated"),
            Self::EventNotSet { values, .. } => each(values, "event", "is the event"),
            Self::NoCounterparts { column, .. } => {
                vec![Remedy::new(format!("Leave out {}", excerpt(column)), "covariates", Edit::Remove, column)]
            }
            Self::FollowUpIgnored { columns } => [
                each(columns, "time", "is the follow-up time"),
                vec![Remedy::set("All were followed alike", "time", "none")],
            ]
            .concat(),
            Self::PastFollowUp { usual, .. } => {
                vec![Remedy::set(format!("Use a horizon of {usual}"), "horizon", usual)]
            }
            Self::KeyMissing { column, .. } => {
                vec![Remedy::new("Leave those rows out", "where", Edit::Add, format!("{column} != NA"))]
            }
            Self::FewClusters { .. } => vec![Remedy::set("Take the rows as independent", "cluster", "none")],
            _ => Vec::new(),
        }
    }
}
