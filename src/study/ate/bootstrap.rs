//! Resamples of the sampling units, each fitted and calibrated afresh.

use super::Setup;
use crate::diagnose::BeforeAfter;
use crate::estimate::{Input, Method};
use crate::infer::Adjusted;
use crate::jobs::{Desk, Job, Outputs};
use crate::learn::Fitting;
use crate::notice::Notice;
use crate::numeric::vector::gather;
use crate::parameter::{Kind, Parameter, Range};
use crate::sample::Selection;
use crate::sample::roles::SCORE;
use crate::study::Error;
use crate::study::nuisance::{Learning, Supplied};
use crate::study::results::Measures;
use serde::{Deserialize, Serialize};
use std::rc::Rc;

pub const BOOTSTRAP: Parameter = Parameter::new(
    "bootstrap",
    "Bootstrap resamples",
    Kind::Number(Range::whole(0, 10_000)),
    "Take the intervals from this many resamples (at least 20; 200 is usual), repeating fitting and calibration in each.",
)
.default("0");

/// Fewer resamples than this say too little about the spread.
const FEWEST: usize = 20;

#[derive(Serialize)]
pub struct Resample {
    pub setup: Rc<Setup>,
    pub index: usize,
}

/// One resample's estimates.
#[derive(Serialize, Deserialize)]
pub struct Draw {
    pub measures: BeforeAfter<Measures<Vec<f64>>>,
    /// Each contrast of the calibrated estimate, group after group.
    pub groups: Vec<f64>,
}

impl Job for Resample {
    /// `None` where the resample could not be fitted.
    type Output = Option<Draw>;
    type Error = Error;

    fn run(&self, desk: Desk, _: &Outputs) -> Result<Option<Draw>, Error> {
        Ok(self.draw(&*self.setup.nuisance.sample.selection(desk)?))
    }
}

impl Resample {
    fn draw(&self, selection: &Selection) -> Option<Draw> {
        let (learning, pipeline) = (&self.setup.nuisance.learning, &self.setup.pipeline);
        let seed = learning.fitting.seed.child("resample", self.index);
        let (rows, sampling) = selection.observed.sampling.resample(seed);
        let observed = Rc::new(selection.observed.take(&rows, sampling));
        if observed.arms.totals(&observed.weights_if_seen()).contains(&0.0) {
            return None;
        }
        // The resamples average over the draw of the folds, so each needs only one unless more are asked for.
        let fitting = Fitting { seed, repeats: learning.fitting.repeats.or(Some(1)), ..learning.fitting.clone() };
        let score = selection.supplied(&SCORE).map(|score| gather(score, &rows));
        let models = Learning { fitting, ..*learning }
            .models(&observed, Supplied { score: score.as_deref(), ..Supplied::default() })
            .ok()?;
        let propensities =
            BeforeAfter { calibrated: pipeline.calibrate(&models.raw, &models.modelled), raw: models.raw };
        let inputs =
            propensities.map(|propensity| Input { method: &pipeline.method, modelled: &models.modelled, propensity });
        let weightings = inputs.map(Input::weigh);
        let calibrated = Adjusted { input: inputs.calibrated, weighting: &weightings.calibrated };
        let raw = Measures::values(&Adjusted { input: inputs.raw, weighting: &weightings.raw });
        let groups = selection.groups.as_ref().map(|groups| calibrated.by_group(&groups.take(&rows)).0.values);
        Some(Draw {
            measures: BeforeAfter { raw, calibrated: Measures::values(&calibrated) },
            groups: groups.unwrap_or_default(),
        })
    }
}

/// The resamples that gave a calibrated estimate, or none if those are too few.
pub fn usable(attempts: Vec<Option<Draw>>, method: &Method, notices: &mut Vec<Notice>) -> Vec<Draw> {
    let count = attempts.len();
    let usable: Vec<Draw> =
        attempts.into_iter().flatten().filter(|draw| draw.measures.calibrated.means[0].is_finite()).collect();
    let with_raw = usable.iter().filter(|draw| draw.measures.raw.means[0].is_finite()).count();
    if with_raw < count {
        let message = format!(
            "{} of the resamples gave no calibrated estimate, and {} no raw one. They are left out of those intervals.",
            count - usable.len(),
            count - with_raw
        );
        notices.push(Notice::new("failed-resamples", message));
    }
    if usable.len() < FEWEST {
        let message = format!("The intervals come from influence functions until there are {FEWEST} resamples.");
        notices.extend((count > 0).then(|| Notice::new("few-resamples", message)));
        return Vec::new();
    }
    if method.estimator.options.contains(&"replacement") {
        let message = "The bootstrap is unreliable for matching. Set \"bootstrap\" to 0 for a sounder interval.";
        notices.push(Notice::new("resampled-matches", message));
    }
    usable
}
