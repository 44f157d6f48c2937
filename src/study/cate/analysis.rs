//! From predictions and pseudo-outcomes to calibrators, subgroups and diagnostics. Nothing here sees the truth.

use crate::calibrate::effect::{CALIBRATORS, Map, Readings};
use crate::diagnose::effect::{Bin, Trait, bins, calibration_error, held_out_error};
use crate::infer::effects::subgroups::{self, Subgroup};
use crate::infer::effects::targeting::Targeting;
use crate::infer::effects::{Blp, mean_effect};
use crate::notice::Notice;
use crate::numeric::random::Seed;
use crate::numeric::rank::Ranking;
use crate::sample::Sampling;
use crate::sample::folds::split_rows;
use serde::{Serialize, Serializer};

/// A number for the raw predictions, and one for each way to calibrate them.
#[derive(Clone, Debug)]
pub struct ByMethod(pub Vec<(&'static str, f64)>);

impl ByMethod {
    /// NaN for a method that it lacks.
    pub fn of(&self, method: &str) -> f64 {
        self.0.iter().find(|(name, _)| *name == method).map_or(f64::NAN, |&(_, value)| value)
    }
}

impl Serialize for ByMethod {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().copied())
    }
}

/// What every replicate needs.
pub struct Calibrated {
    pub ranking: Ranking,
    pub readings: Readings,
    halves: [Readings; 2],
    /// The effects that are possible.
    range: (f64, f64),
    /// One for each of [`CALIBRATORS`].
    pub maps: Vec<Map>,
    pub blp: Blp,
    /// All the rows as one group.
    pub average: Subgroup,
    pub subgroups: Vec<Subgroup>,
}

impl Calibrated {
    /// There are at least four units.
    pub fn new(
        predictions: &[f64],
        pseudo_outcomes: &[f64],
        sampling: &Sampling,
        range: (f64, f64),
        seed: Seed,
    ) -> Self {
        let ranking = Ranking::of(predictions);
        let (readings, sides) =
            (Readings::new(predictions, pseudo_outcomes, sampling, &ranking), sampling.halves(seed));
        let (first, second) = split_rows(0..predictions.len() as u32, |rank| sides[ranking.row(rank)]);
        let (blp, halves) = (Blp::fit(&readings), [first, second].map(|ranks| readings.take(&ranks)));
        let average = Subgroup::new(&readings.predictions, mean_effect(&readings, 0..predictions.len()).within(range));
        let found = blp.finds_heterogeneity().then(|| subgroups::find(&readings, &halves, range)).flatten();
        let maps = CALIBRATORS.iter().map(|calibrator| (calibrator.fit)(&readings).bounded(range)).collect();
        Self { ranking, readings, halves, range, maps, blp, average, subgroups: found.unwrap_or_else(|| vec![average]) }
    }

    /// With a better interval for the average effect.
    pub fn with_average(mut self, average: Subgroup) -> Self {
        if let [only] = &mut self.subgroups[..] {
            *only = average;
        }
        Self { average, ..self }
    }

    pub fn map(&self, calibrator: &str) -> &Map {
        &self.maps[CALIBRATORS.iter().position(|each| each.name == calibrator).unwrap_or(0)]
    }
}

/// The one sample that a report describes.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Analysis {
    /// All the rows as one group.
    pub average: Subgroup,
    pub blp: Blp,
    pub isotonic: Isotonic,
    pub smooth: Smooth,
    pub subgroups: Vec<Described>,
    pub targeting: Targeting,
    pub calibration_error: ByMethod,
    pub bins: Vec<Bin>,
    #[serde(skip)]
    pub smooth_bins: Vec<Bin>,
    #[serde(skip)]
    pub calibrated: Calibrated,
    #[serde(skip)]
    pub finding: Finding,
    #[serde(skip)]
    is_learned: bool,
}

#[derive(Serialize)]
pub struct Described {
    #[serde(flatten)]
    pub group: Subgroup,
    /// Who its rows are, where a table has several subgroups.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub description: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub traits: Vec<Trait>,
}

#[derive(Serialize)]
pub struct Isotonic {
    pub steps: Vec<Step>,
}

#[derive(Serialize)]
pub struct Step {
    pub from: f64,
    pub to: f64,
    pub value: f64,
    pub n: usize,
}

#[derive(Serialize)]
pub struct Smooth {
    /// A prediction and its calibrated effect, with straight lines between.
    pub knots: Vec<[f64; 2]>,
}

/// What the test of heterogeneity says of the predictions.
#[derive(Clone, Copy, PartialEq)]
pub enum Finding {
    Constant,
    Backwards,
    Nothing,
    Heterogeneity,
}

impl Analysis {
    /// Predictions learned out of fold lean against their own rows wherever there is nothing to learn, so they are
    /// never said to run backwards.
    pub fn new(calibrated: Calibrated, is_learned: bool) -> Self {
        let Calibrated { readings, halves, blp, range, .. } = &calibrated;
        let mut start = 0;
        let step = |step: &crate::numeric::isotonic::Step| {
            let end = readings.rows_up_to(step.to);
            Step {
                from: step.from,
                to: step.to,
                value: step.value().clamp(range.0, range.1),
                n: end - std::mem::replace(&mut start, end),
            }
        };
        let held_out =
            CALIBRATORS.iter().map(|calibrator| (calibrator.name, held_out_error(calibrator, halves, *range)));
        let smooth = calibrated.map("smooth");
        Self {
            average: calibrated.average,
            blp: *blp,
            isotonic: Isotonic { steps: readings.steps().iter().map(step).collect() },
            smooth: Smooth { knots: smooth.corners.clone() },
            subgroups: calibrated
                .subgroups
                .iter()
                .map(|&group| Described { group, description: None, traits: Vec::new() })
                .collect(),
            targeting: Targeting::new(readings),
            calibration_error: ByMethod([("raw", calibration_error(readings))].into_iter().chain(held_out).collect()),
            bins: bins(readings, *range),
            smooth_bins: bins(&readings.mapped(smooth), *range),
            finding: match blp {
                Blp { slope: None, .. } => Finding::Constant,
                _ if blp.finds_heterogeneity() => Finding::Heterogeneity,
                _ if blp.runs_backwards() && !is_learned => Finding::Backwards,
                _ => Finding::Nothing,
            },
            is_learned,
            calibrated,
        }
    }

    pub fn notice(&self) -> Option<Notice> {
        let (code, message) = match self.finding {
            Finding::Constant => (
                "constant-prediction",
                "Every row has the same prediction, so there is no slope to test. Each calibrator gives the average \
                 effect.",
            ),
            Finding::Backwards => (
                "backwards-prediction",
                "Rows with higher predictions have lower effects. Check the prediction's sign, and which arm counts \
                 as treated. Only the BLP can turn it round.",
            ),
            Finding::Nothing if self.is_learned && self.blp.slope.is_some_and(|slope| slope < 0.0) => (
                "no-heterogeneity",
                "The learner found nothing that changes the effect, so the rows form one group. The slope and the targeting \
                 curves fall only because a row with a large reading raises every prediction but its own.",
            ),
            Finding::Nothing => (
                "no-heterogeneity",
                "There is no evidence that effects rise with the prediction, so the rows form one group. Any \
                 isotonic steps may be noise.",
            ),
            Finding::Heterogeneity => return None,
        };
        Some(Notice::new(code, message))
    }
}
