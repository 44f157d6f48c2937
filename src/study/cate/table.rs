//! The study on the user's table.

use super::Findings;
use super::analysis::{Analysis, Calibrated};
use super::jobs::{CheckPrediction, Setup};
use super::scores::{METHOD, Scores};
use crate::diagnose::balance::Balance;
use crate::diagnose::effect::{Trait, traits};
use crate::estimate::{IntervalFor, Method, Quantity};
use crate::infer::Scale;
use crate::infer::effects::subgroups::Subgroup;
use crate::jobs::{Desk, Outputs};
use crate::notice::Notice;
use crate::sample::Selection;
use crate::sample::roles::PREDICTION;
use crate::study::ate::few_events;
use crate::study::groups::{ByGroup, GroupEstimates};
use crate::study::nuisance::Scheme;
use crate::study::source::Rows;
use crate::study::{Context, Error, Plan, pipeline};
use crate::words::joined;
use serde::Serialize;
use std::rc::Rc;

/// Out of fold, each row helps to predict the others, which can double the slope's variance. These p-values would then
/// be above 0.05.
const BORDERLINE: std::ops::Range<f64> = 0.01..0.05;

#[derive(Serialize)]
pub struct Studied {
    pub rows: Rows,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub horizon: Option<f64>,
    #[serde(flatten)]
    pub analysis: Analysis,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub by: Option<ByGroup>,
    #[serde(skip)]
    pub setup: Setup,
    #[serde(skip)]
    pub method: Method,
    #[serde(skip)]
    pub selection: Rc<Selection>,
    #[serde(skip)]
    pub scores: Rc<Scores>,
    /// How the predictions were learned, unless they were supplied.
    #[serde(skip)]
    pub scheme: Option<Scheme>,
    #[serde(skip)]
    notices: Vec<Notice>,
}

impl Studied {
    fn new(desk: Desk, setup: &Setup, method: Method, outputs: &Outputs) -> Result<Self, Error> {
        let (selection, scores) = (setup.selection(desk)?, setup.scores(desk, outputs)?);
        let (observed, range) = (&selection.observed, selection.observed.response.effect_range());
        let (predictions, scheme) = match selection.supplied(&PREDICTION) {
            Some(given) => (given.to_vec(), None),
            None => {
                let (learned, scheme) = setup.predictions(desk, outputs, &scores)?;
                (learned.iter().map(|effect| effect.clamp(range.0, range.1)).collect(), Some(scheme))
            }
        };
        let (learning, adjusted) = (&setup.nuisance.learning, scores.adjusted(&method));
        let mut calibrated =
            Calibrated::new(&predictions, &scores.pseudo_outcomes, &observed.sampling, range, learning.fitting.seed);
        let influences = adjusted.influences(Quantity::Mean);
        // Readings from supplied columns alone are their own evidence. Otherwise the interval allows for the fits.
        if !scores.models.learned.is_empty() || method.interval_for == IntervalFor::Sample {
            let effect = influences.estimates(&observed.sampling).contrast(1, &Scale::PLAIN).within(range);
            let average = Subgroup::new(&calibrated.readings.predictions, effect);
            calibrated = calibrated.with_average(average);
        }
        let mut analysis = Analysis::new(calibrated, scheme.is_some());
        if analysis.subgroups.len() > 1 && !observed.covariates.variables.is_empty() {
            for described in &mut analysis.subgroups {
                let span = described.group.from..=described.group.to;
                described.traits =
                    traits(observed, &Vec::from_iter(predictions.iter().map(|x| f64::from(span.contains(x)))));
                described.description = Some(description(&described.traits));
            }
        }
        let groups = selection
            .groups
            .as_ref()
            .map(|groups| GroupEstimates::new(&adjusted, groups, &Balance::new(observed.clone())));
        let influence: Vec<f64> =
            influences.rows[1].iter().zip(&influences.rows[0]).map(|(own, other)| own - other).collect();
        let mut notices = [setup.nuisance.sample.notices(desk, &influence)?, scores.notices.clone()].concat();
        notices.extend(
            few_events(&adjusted)
                .into_iter()
                .chain(analysis.notice())
                .chain(groups.iter().flat_map(GroupEstimates::notices)),
        );
        notices.extend(outputs.of(&CheckPrediction(setup.clone())).flatten().map(suspect_notice));
        if scheme.is_some() && analysis.blp.p_value.is_some_and(|p| BORDERLINE.contains(&p)) {
            let message = "The predictions were learned from these same rows, which makes the p-value somewhat too small. \
                           Treat the evidence that effects differ as weak.";
            notices.push(Notice::new("weak-heterogeneity", message));
        }
        Ok(Self {
            rows: Rows::new(&selection, |_| true),
            horizon: observed.response.follow_up.as_ref().map(|follow_up| follow_up.horizon),
            by: groups.map(|groups| groups.report(observed)),
            setup: setup.clone(),
            selection: selection.clone(),
            scores: scores.clone(),
            analysis,
            method,
            scheme,
            notices,
        })
    }
}

fn description(traits: &[Trait]) -> String {
    let told = |each: &Trait| {
        let Trait { name, mean, mean_of_others: others, .. } = each;
        if each.is_share {
            let name = if each.level.is_some() { name.clone() } else { format!("{name} = 1") };
            return format!("{name} in {:.0}% (others {:.0}%)", 100.0 * mean, 100.0 * others);
        }
        let decimals = (1.0 - libm::log10((mean - others).abs()).floor()).clamp(0.0, 12.0) as usize;
        let way = if mean > others { "higher" } else { "lower" };
        let [mean, others] = [mean, others].map(|value| format!("{value:.decimals$}").replace('-', "−"));
        format!("{way} {name} (mean {mean}, others {others})")
    };
    if traits.is_empty() { "no one covariate stands out".into() } else { joined(traits.iter().map(told)) }
}

fn suspect_notice([supplied, rival]: [f64; 2]) -> Notice {
    let message = format!(
        "The prediction explains {:.0}% of the variation in the rows' readings of their effects, and a model of the covariates \
         explains {:.0}% out of fold. If its model was fitted to these rows, it has seen their outcomes, and the slope, subgroups \
         and targeting below are false. Use its out-of-fold predictions.",
        100.0 * supplied,
        100.0 * rival
    );
    Notice::new("suspect-prediction", message)
}

pub fn plan(context: &Context, plan: &mut Plan) -> Result<(), Error> {
    Setup::new(context)?.plan(context.desk, plan)
}

pub fn summarize(context: &Context, outputs: &Outputs) -> Result<(Findings, Vec<Notice>), Error> {
    let (setup, method) =
        (Setup::new(context)?, Method { interval_for: pipeline::interval_for(&context.settings), ..METHOD });
    let options = (&setup, setup.nuisance.sample.choice(), method);
    let studied =
        context.desk.try_keep("analysis", &options, || Studied::new(context.desk, &setup, method, outputs))?;
    Ok((Findings::Table(studied.clone()), studied.notices.clone()))
}
