//! The sample that the roles make of the user's table, and the refusal of scores that leave nobody to compare.

use super::nuisance::{Learning, Nuisance, Sample, Supplied};
use super::reading::File;
use super::{Context, Error};
use crate::diagnose::clustering;
use crate::diagnose::overlap::{Overlap, separating_covariate};
use crate::diagnose::sample::cautions;
use crate::diagnose::scoring::separation;
use crate::jobs::{Desk, Key};
use crate::learn::{Fitting, Learner};
use crate::notice::Notice;
use crate::numeric::random::Seed;
use crate::parameter::{Choice, Kind, Parameter, Topic};
use crate::sample::roles::{CLUSTER, SCORE};
use crate::sample::{
    Counterparts, Exclusion, Observed, Policy, Region, Roles, Selection, UnitCounts, possible_clusters,
};
use crate::weigh::{Chances, Estimand, Origin};
use serde::Serialize;
use std::rc::Rc;

pub const MISSING_OUTCOMES: Parameter = Parameter::new(
    "missing-outcomes",
    "Rows without an outcome",
    Kind::Choice(|| {
        vec![
            Choice::new(
                "weight",
                "Weight for them",
                "The others are weighted by 1 over their learned chance of being observed.",
            ),
            Choice::new("drop", "Leave them out", "This is biased if who is lost depends on the covariates."),
        ]
    }),
    "What to do about lost outcomes. By default, weight with the doubly robust estimate, and otherwise drop.",
);

pub const OVERLAP: Parameter = Parameter::new(
    "overlap",
    "Rows with no counterpart",
    Kind::Choice(|| {
        vec![
            Choice::new("restrict", "Leave them out", "The effect is for the other rows."),
            Choice::new("extrapolate", "Keep them", "The models guess their effect from other rows."),
        ]
    }),
    "What to do about kinds of row in which an arm never occurs.",
)
.default("restrict");

pub const DISTRIBUTION: Parameter = Parameter::new(
    "distribution",
    "Covariate to plot",
    Kind::Column,
    "The covariate whose distribution a figure shows. By default, the number on which the arms differ most.",
)
.blank("automatic")
.of_table(Topic::Method);

const BACKWARDS_Z: f64 = -3.0;

#[derive(Clone, Serialize)]
pub struct TableSample {
    pub file: File,
    roles: Rc<Roles>,
    /// The policy acts only through the rows that it keeps. They stand for it in keys, so that a change of estimand or
    /// estimator that keeps the same rows refits nothing.
    rows: Key,
    #[serde(skip)]
    policy: Policy,
    #[serde(skip)]
    estimand: Estimand,
}

/// The rows, as a report gives them.
#[derive(Clone, Serialize)]
pub struct Rows {
    pub read: usize,
    pub used: usize,
    pub treated: usize,
    /// Those used that have no outcome, and are weighted for.
    pub lost: usize,
    /// The steps from those read to those used.
    pub excluded: Vec<Exclusion>,
    /// The kinds of row among those that were left out for having no counterpart.
    pub restricted: Vec<Region>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sampling: Option<UnitCounts>,
}

impl Rows {
    /// `is_kept` says which rows of the selection trimming keeps.
    pub fn new(selection: &Selection, is_kept: impl Fn(usize) -> bool) -> Self {
        let Observed { arms, response, .. } = &*selection.observed;
        let (mut used, mut treated, mut lost) = (0, 0, 0);
        for row in (0..selection.used_rows.len()).filter(|&row| is_kept(row)) {
            (used, treated, lost) = (
                used + 1,
                treated + usize::from(arms.of(row) == arms.treated),
                lost + usize::from(!response.is_seen(row)),
            );
        }
        let trimmed =
            Exclusion { reason: "trimmed for an extreme score".into(), rows: selection.used_rows.len() - used };
        let excluded = selection.exclusions.iter().cloned().chain(Some(trimmed).filter(|step| step.rows > 0)).collect();
        Self {
            read: selection.rows_read,
            used,
            treated,
            lost,
            excluded,
            restricted: selection.regions.clone(),
            sampling: selection.units.clone(),
        }
    }
}

impl TableSample {
    pub fn new(context: &Context, estimand: Estimand) -> Result<Self, Error> {
        let settings = &context.settings;
        let counterparts =
            if settings.text(&OVERLAP) == "restrict" { estimand.counterparts() } else { Counterparts::None };
        let policy = Policy { keeps_lost: settings.text(&MISSING_OUTCOMES) == "weight", counterparts };
        let sample = Self {
            file: File::new(context),
            roles: Rc::new(Roles::new(settings)),
            rows: Key::of(&()),
            policy,
            estimand,
        };
        Ok(Self { rows: sample.selected(context.desk)?.1, ..sample })
    }

    fn selected(&self, desk: Desk) -> Result<Rc<(Rc<Selection>, Key)>, Error> {
        desk.try_keep("selection", &(&self.file, &self.roles, self.policy), || {
            let selection = self.file.table(desk)?.select(&self.roles, self.policy)?;
            let rows = if selection.exclusions.is_empty() { Key::of(&()) } else { Key::of(&selection.used_rows) };
            Ok((Rc::new(selection), rows))
        })
    }

    pub fn selection(&self, desk: Desk) -> Result<Rc<Selection>, Error> {
        Ok(self.selected(desk)?.0.clone())
    }

    /// What tells apart two samples of the same rows, for work that words how they were chosen.
    pub fn choice(&self) -> impl Serialize + use<> {
        (self.policy, self.estimand)
    }

    /// Signs of trouble in the sample. `influence` is that of its main estimate.
    pub fn notices(&self, desk: Desk, influence: &[f64]) -> Result<Vec<Notice>, Error> {
        let (table, selection) = (self.file.table(desk)?, self.selection(desk)?);
        let found = desk.keep("cautions", &(self, self.estimand), || {
            let is_open = selection.units.is_none() && self.roles.text(&CLUSTER).is_none();
            let groupings = if is_open { possible_clusters(&table, &selection.used_rows) } else { Vec::new() };
            (Vec::from_iter(cautions(&selection, self.estimand.counterparts())), groupings)
        });
        Ok(selection.notices.iter().chain(&found.0).cloned().chain(clustering::notice(&found.1, influence)).collect())
    }
}

impl Sample for TableSample {
    fn observed(&self, desk: Desk) -> Result<Rc<Observed>, Error> {
        Ok(self.selection(desk)?.observed.clone())
    }
}

impl Nuisance<TableSample> {
    /// Refuses raw scores from which no estimate can be trusted.
    pub fn check_scores(&self, desk: Desk, raw: &Chances) -> Result<(), Error> {
        let (observed, wanted) = (self.sample.observed(desk)?, self.sample.policy.counterparts);
        if let (Some(column), Some((scores, target))) = (self.sample.roles.text(&SCORE), raw.judged().next()) {
            let separation = separation(scores, target);
            if separation.z < BACKWARDS_Z {
                return Err(Error::Backwards { column: column.into(), auc: separation.auc });
            }
        }
        let mut overlap = Overlap::new(raw, wanted);
        if matches!(raw.origin, Origin::Learned) && overlap.is_doubtful() {
            // One fixed draw of the folds settles a close case, so that the user's seed does not.
            let fitting = Fitting { repeats: Some(1), ..Fitting::new(Learner::Auto, Seed::from_text("overlap")) };
            let models =
                Learning { fitting, learns_arm: true, learns_outcome: false }.models(&observed, Supplied::default())?;
            overlap = Overlap::new(&models.raw.arm, wanted);
        }
        if !overlap.fails() {
            return Ok(());
        }
        let columns = observed.covariates.columns.len();
        let remedy = match (&raw.origin, separating_covariate(&observed)) {
            _ if !overlap.has_few_crossed() => {
                "Some rows can be compared: choose the \"estimand\" att or ato, or say which rows with \"where\".".into()
            }
            (Origin::Known, _) => "If the model scored its own training rows, use its out-of-fold scores.".into(),
            (_, Some(name)) => format!(
                "\"{name}\" does so by itself. Leave it out if it follows the treatment or only names rows, or else keep \
                 only the kinds of row that occur in every arm."
            ),
            (Origin::Logistic(_), None) if 5 * columns > observed.row_count() => {
                format!("With {columns} columns, an in-sample model can learn the rows by heart. Use 2 or more \"folds\".")
            }
            _ => "Leave out any covariate that decides or follows the treatment, or keep only the kinds of row that occur in every arm.".into(),
        };
        Err(Error::NoOverlap { auc: overlap.auc, remedy, has_some: !overlap.has_few_crossed() })
    }
}
