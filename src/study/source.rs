//! The user's table, or the bundled example, and the roles of its columns.

use super::nuisance::FOLDS;
use super::reading::{DECIMAL, ENCODING, MISSING_CODES, SHEET};
use super::{Context, Error};
use crate::calibrate::propensity::Scores;
use crate::diagnose::sample::{cautions, separating_covariate};
use crate::diagnose::scoring::separation;
use crate::parameter::{Kind, Parameter, Topic};
use crate::sample::{Observed, Roles, Selection};
use std::rc::Rc;

const fn role(name: &'static str, label: &'static str, kind: Kind, help: &'static str) -> Parameter {
    Parameter::new(name, label, kind, help).of_table(Topic::Question)
}

pub const TREATMENT: Parameter =
    role("treatment", "Treatment", Kind::Column, "The column that tells the two arms apart.");
pub const TREATED: Parameter =
    role("treated", "Treated value", Kind::Text, "The value that means treated, unless it is 1, true, yes or treated.")
        .values_from("treatment");
pub const OUTCOME: Parameter = role("outcome", "Outcome", Kind::Column, "The column of results: numbers, or 0 and 1.");
pub const COVARIATES: Parameter = role(
    "covariates",
    "Covariates",
    Kind::Columns,
    "The columns to adjust for, measured before treatment. * is every column not otherwise used.",
);
pub const CATEGORICAL: Parameter =
    role("categorical", "Categories", Kind::Columns, "Covariates whose numbers are codes, not amounts.");
pub const SQUARES: Parameter =
    role("squares", "Squares", Kind::Columns, "Covariates whose squares enter the model too.");
pub const SCORE: Parameter =
    role("score", "Propensity score", Kind::Column, "A column of chances of treatment, used in place of a learner.")
        .of_table(Topic::Supplied);
pub const PREDICTION: Parameter =
    role("prediction", "Predicted effect", Kind::Column, "A column of predicted effects, used in place of a learner.")
        .of_table(Topic::Supplied);
pub const MU0: Parameter =
    role("mu0", "Predicted outcome if control", Kind::Column, "A column of predicted outcomes without treatment.")
        .of_table(Topic::Supplied);
pub const MU1: Parameter =
    role("mu1", "Predicted outcome if treated", Kind::Column, "A column of predicted outcomes with treatment.")
        .of_table(Topic::Supplied);

/// Everything that [`Context::selection`] reads.
pub const SOURCE: &[Parameter] = &[
    SHEET,
    DECIMAL,
    ENCODING,
    MISSING_CODES,
    TREATMENT,
    TREATED,
    OUTCOME,
    COVARIATES,
    CATEGORICAL,
    SQUARES,
    SCORE,
    PREDICTION,
    MU0,
    MU1,
];

/// At this AUC, a treated row outscores a control 49 times in 50.
const NO_OVERLAP_AUC: f64 = 0.98;
const BACKWARDS_Z: f64 = -3.0;

impl Context<'_> {
    pub fn selection(&self) -> Result<Rc<Selection>, Error> {
        self.try_keep("selection", self.key(&[SOURCE]), || {
            let settings = &self.settings;
            let table = self.table()?;
            let required = |role: &Parameter| settings.optional_text(role).ok_or(Error::MissingRole(role.name));
            let mut selection = table.select(&Roles {
                treatment: required(&TREATMENT)?,
                treated: settings.optional_text(&TREATED),
                outcome: required(&OUTCOME)?,
                covariates: settings.texts(&COVARIATES).into(),
                categorical: settings.texts(&CATEGORICAL).into(),
                squares: settings.texts(&SQUARES).into(),
                score: settings.optional_text(&SCORE),
                prediction: settings.optional_text(&PREDICTION),
                mu0: settings.optional_text(&MU0),
                mu1: settings.optional_text(&MU1),
            })?;
            selection.notices.extend(cautions(&selection.observed));
            Ok(selection)
        })
    }

    /// Refuses raw scores from which no estimate can be trusted.
    pub fn check_scores(&self, scores: &Scores, observed: &Observed) -> Result<(), Error> {
        let separation = separation(scores, &observed.treatment);
        let auc = separation.auc;
        match self.settings.optional_text(&SCORE) {
            Some(column) if separation.z < BACKWARDS_Z => Err(Error::Backwards { column, auc }),
            _ if auc < NO_OVERLAP_AUC => Ok(()),
            Some(_) => Err(Error::NoOverlap {
                auc,
                remedy: "If the model scored its own training rows, use its out-of-fold scores.".into(),
            }),
            None => Err(Error::NoOverlap { auc, remedy: self.overlap_remedy(observed) }),
        }
    }

    fn overlap_remedy(&self, observed: &Observed) -> String {
        let columns = observed.covariates.columns.len();
        let is_crowded = self.settings.optional_number(&FOLDS) == Some(1.0) && 5 * columns > observed.row_count();
        match separating_covariate(observed, NO_OVERLAP_AUC) {
            Some(name) => format!(
                "\"{name}\" does so by itself. Leave it out if it follows the treatment or only names rows, or else \
                 keep only the kinds of row that occur in both arms."
            ),
            None if is_crowded => {
                format!(
                    "With {columns} columns, an in-sample model can learn the rows by heart. Use 2 or more \"folds\"."
                )
            }
            None => {
                "Leave out any covariate that decides or follows the treatment, or keep only the kinds of row that \
                 occur in both arms."
                    .into()
            }
        }
    }
}
