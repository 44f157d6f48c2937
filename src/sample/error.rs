//! Why a table and its roles make no sample, and what to do about it.

use super::MIN_ARM_ROWS;
use crate::table::{Place, TableError};

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum SampleError {
    #[error(transparent)]
    Table(#[from] TableError),
    #[error("Set \"{role}\" to the name of a column. The columns are {known}.")]
    RoleNotSet { role: &'static str, known: String },
    #[error("Column \"{column}\" is in both \"{first}\" and \"{second}\". Take it out of one of them.")]
    TwoRoles { column: String, first: &'static str, second: &'static str },
    #[error(
        "{0}, but a score is a probability, between 0 and 1. \
         Divide percentages by 100, and turn log-odds into probabilities."
    )]
    ScoreOutOfRange(Place),

    #[error(
        "{place}, a third value beside {arms}. A treatment has two values: \
         recode the others, or empty their cells to drop those rows."
    )]
    ThirdArm { place: Place, arms: String },
    #[error("Column \"{column}\" does not say which arm is treated: set \"treated\" to {first} or {second}.")]
    TreatedNotSet { column: String, first: String, second: String },
    #[error("Column \"{column}\" has no value \"{value}\": set \"treated\" to {first} or {second}.")]
    UnknownTreated { column: String, value: String, first: String, second: String },
    #[error("Column \"{column}\" has the one value \"{value}\". The file needs both treated and control rows.")]
    OneArm { column: String, value: String },
    #[error(
        "Column \"{column}\" gives {treated} treated and {controls} control rows{note}. \
         Each arm needs at least {MIN_ARM_ROWS}: add rows, or check the choice of treatment."
    )]
    SmallArm { column: String, treated: usize, controls: usize, note: String },
    #[error(
        "The outcome \"{column}\" is {value} in every row used, so there is no effect to estimate. Choose another column."
    )]
    ConstantOutcome { column: String, value: String },
}
