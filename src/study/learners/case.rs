//! One learner on one sample: its fits, and the measurement that needs them.

use super::PRESET;
use super::process::{CONFOUNDERS, Draw, is_simple};
use crate::jobs::{Desk, Job, Outputs};
use crate::learn::{Fitted, Fitting, Learner, Preset};
use crate::study::fitting::fitting;
use crate::study::nuisance::{Learning, Nuisance, Supplied};
use crate::study::parameters::BINS;
use crate::study::pipeline::Pipeline;
use crate::study::replicates::{Curves, Pair, Replicate};
use crate::study::{Context, Error};
use crate::weigh::{Estimand, Propensity};
use serde::Serialize;

#[derive(Clone, Serialize)]
pub struct Case {
    pub nuisance: Nuisance<Draw>,
    pub pipeline: Pipeline,
    pub bins: usize,
}

/// A case with its models fitted.
pub struct Scored {
    pub replicate: Replicate,
    pub raw: Propensity,
    pub tuned: Fitted,
}

/// The measures, and for a first replicate the curves.
pub type Measured = (Pair, Option<Curves>);

impl Case {
    pub fn new(context: &Context, draw: Draw, learner: Learner) -> Result<Self, Error> {
        let (settings, pipeline) = (&context.settings, Pipeline::new(&context.settings)?);
        let preset = match settings.text(&PRESET) {
            "paper" if is_simple(settings) => Preset::PaperSimple,
            "paper" => Preset::PaperAcic,
            _ => Preset::Quick,
        };
        let fitting = Fitting { learner, preset, may_overfit: true, ..fitting(settings, draw.seed) }.essential();
        let learning =
            Learning { fitting, learns_arm: true, learns_outcome: pipeline.method.estimator.needs_outcome_models };
        // Every worker helps towards the first figures.
        let nuisance = Nuisance { is_shared_out: draw.replicate == 0, sample: draw, learning };
        Ok(Self { nuisance, pipeline, bins: settings.count(&BINS) })
    }

    /// Each state of the confounder for logistic regression, which is otherwise right, and then for any other learner.
    pub fn broken_variants(context: &Context, draw: &Draw, shown: Learner) -> Result<Vec<Vec<Self>>, Error> {
        let learners = [Learner::Logistic].into_iter().chain(Some(shown).filter(|&own| own != Learner::Logistic));
        let variant = |learner, confounder| Self::new(context, Draw { confounder, ..draw.clone() }, learner);
        learners
            .map(|learner| CONFOUNDERS.iter().map(|&(confounder, _)| variant(learner, confounder)).collect())
            .collect()
    }

    pub fn score(&self, desk: Desk, outputs: &Outputs) -> Result<Scored, Error> {
        let (simulated, estimand) = (self.nuisance.sample.simulated(desk)?, self.pipeline.method.policy.estimand);
        if estimand == Estimand::Ato && simulated.truth.propensity.is_none() {
            return Err(Error::NoTrueOverlap);
        }
        let mut models = self.nuisance.models(desk, outputs, Supplied::default())?;
        let (.., tuned) = models.learned.swap_remove(0);
        Ok(Scored { replicate: Replicate::new(models.modelled, &simulated.truth, estimand), raw: models.raw, tuned })
    }
}

impl Job for Case {
    type Output = Measured;
    type Error = Error;

    fn run(&self, desk: Desk, inputs: &Outputs) -> Result<Measured, Error> {
        let Scored { replicate, raw, .. } = self.score(desk, inputs)?;
        let curves = (self.nuisance.sample.replicate == 0).then(|| replicate.curves(&self.pipeline, &raw, self.bins));
        Ok((replicate.pair(&self.pipeline, &raw), curves))
    }
}
