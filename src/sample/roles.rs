//! The one table of roles: what a user can say about the columns of a table.

use crate::parameter::{Kind, Parameter, Settings, Topic, Value};
use serde::Serialize;

pub const ROLES: &[Parameter] = &[
    TREATMENT,
    TREATED,
    ARMS,
    OUTCOME,
    EVENT,
    TIME,
    HORIZON,
    WHERE,
    BY,
    COVARIATES,
    SQUARES,
    CATEGORICAL,
    INTERACTIONS,
    CLUSTER,
    SAMPLING_WEIGHTS,
    SAMPLING_STRATA,
    SCORE,
    PREDICTION,
    MU0,
    MU1,
];

/// Says that no column plays a role that postcal would otherwise look for.
pub const NONE: &str = "none";

const fn role(name: &'static str, label: &'static str, kind: Kind, topic: Topic, help: &'static str) -> Parameter {
    Parameter::new(name, label, kind, help).of_table(topic)
}

pub const TREATMENT: Parameter =
    role("treatment", "Treatment", Kind::Column, Topic::Question, "The column that tells the arms apart.");
pub const TREATED: Parameter = role(
    "treated",
    "Treated value",
    Kind::Text,
    Topic::Question,
    "The value that means treated, unless it is 1, true, yes or treated, or the second of the arms.",
)
.values_from(TREATMENT.name);
pub const ARMS: Parameter = role(
    "arms",
    "Arms to compare",
    Kind::Texts,
    Topic::Refinement,
    "Two to eight of the treatment's values, the reference first. Other rows are left out.",
)
.values_from(TREATMENT.name);
pub const OUTCOME: Parameter = role(
    "outcome",
    "Outcome",
    Kind::Column,
    Topic::Question,
    "The column of results: amounts, or whether an event happened.",
);
pub const EVENT: Parameter = role(
    "event",
    "Event value",
    Kind::Text,
    Topic::Refinement,
    "The outcome's value that counts as the event, unless it is 1, true or yes.",
)
.values_from(OUTCOME.name);
pub const TIME: Parameter = role(
    "time",
    "Follow-up time",
    Kind::Column,
    Topic::Refinement,
    "The column of times at which the event happened or follow-up ended. none says that all rows were followed alike.",
)
.blank("not set");
pub const HORIZON: Parameter = role(
    "horizon",
    "Horizon",
    Kind::Number(crate::parameter::Range::real(0.0, 1e15)),
    Topic::Refinement,
    "Risks are compared at this time. By default, a round time to which each arm has enough rows followed.",
)
.blank("automatic")
.when(|settings| !["", NONE].contains(&settings.text(&TIME)));
pub const WHERE: Parameter = role(
    "where",
    "Only rows where",
    Kind::Texts,
    Topic::Refinement,
    "Conditions that rows must all meet, such as age >= 18, region != south.",
);
pub const BY: Parameter = role(
    "by",
    "Effect by",
    Kind::Column,
    Topic::Refinement,
    "Also gives the effect in each level of this column, or each quarter of a number.",
);
pub const COVARIATES: Parameter = role(
    "covariates",
    "Covariates",
    Kind::Columns,
    Topic::Adjustment,
    "The columns to adjust for, measured before treatment. * is every column not otherwise used.",
);
pub const SQUARES: Parameter =
    role("squares", "Squares", Kind::Columns, Topic::Adjustment, "Covariates whose squares enter the model too.");
pub const CATEGORICAL: Parameter = role(
    "categorical",
    "Categories",
    Kind::Columns,
    Topic::Adjustment,
    "Covariates whose numbers are codes, not amounts.",
);
pub const INTERACTIONS: Parameter = role(
    "interactions",
    "Interactions",
    Kind::Texts,
    Topic::Adjustment,
    "Pairs of covariates whose products enter the model too, such as age:sex.",
);
pub const CLUSTER: Parameter = role(
    "cluster",
    "Cluster",
    Kind::Column,
    Topic::Sampling,
    "Rows that share a value here are one unit, such as a patient or a school. By default, a subject's key that repeats. \
     none says that rows are independent.",
)
.blank("automatic");
pub const SAMPLING_WEIGHTS: Parameter = role(
    "sampling-weights",
    "Sampling weights",
    Kind::Column,
    Topic::Sampling,
    "The column of what each row stands for in the population, on any scale.",
);
pub const SAMPLING_STRATA: Parameter = role(
    "sampling-strata",
    "Sampling strata",
    Kind::Column,
    Topic::Sampling,
    "The column of a survey's strata, within which its units were drawn.",
);
pub const SCORE: Parameter = role(
    "score",
    "Propensity score",
    Kind::Column,
    Topic::Supplied,
    "A column of chances of treatment, used in place of a learner.",
);
pub const PREDICTION: Parameter = role(
    "prediction",
    "Predicted effect",
    Kind::Column,
    Topic::Supplied,
    "A column of predicted effects, used in place of a learner.",
);
pub const MU0: Parameter = role(
    "mu0",
    "Predicted outcome if control",
    Kind::Column,
    Topic::Supplied,
    "A column of predicted outcomes without treatment.",
);
pub const MU1: Parameter = role(
    "mu1",
    "Predicted outcome if treated",
    Kind::Column,
    Topic::Supplied,
    "A column of predicted outcomes with treatment.",
);

/// The roles that have a value.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Roles(Vec<(&'static str, Value)>);

impl Roles {
    pub fn new(settings: &Settings) -> Self {
        let declared = ROLES.iter().filter(|role| settings.declares(role));
        declared.fold(Self::default(), |roles, role| roles.with(role, settings.get(role).clone()))
    }

    pub fn with(mut self, role: &Parameter, value: Value) -> Self {
        self.0.retain(|(name, _)| *name != role.name);
        self.0.extend((value != Value::Absent).then_some((role.name, value)));
        self
    }

    fn get(&self, role: &Parameter) -> Option<&Value> {
        self.0.iter().find(|(name, _)| *name == role.name).map(|(_, value)| value)
    }

    pub fn text(&self, role: &Parameter) -> Option<&str> {
        if let Some(Value::Text(text)) = self.get(role) { Some(text) } else { None }
    }

    pub fn texts(&self, role: &Parameter) -> &[String] {
        if let Some(Value::Texts(texts)) = self.get(role) { texts } else { &[] }
    }

    pub fn number(&self, role: &Parameter) -> Option<f64> {
        if let Some(Value::Number(number)) = self.get(role) { Some(*number) } else { None }
    }
}
