//! The study on simulated samples. Its jobs are any nuisance models of the first sample, and then the replicates.

use super::Findings;
use super::analysis::{Analysis, ByMethod, Calibrated};
use super::replicates::{Replicates, Scored, squared_errors, true_means};
use super::scores::Scores;
use crate::calibrate::effect::blp::BLP;
use crate::calibrate::effect::{Map, Readings};
use crate::calibrate::propensity::Calibrator;
use crate::infer::effects::Blp;
use crate::jobs::{Desk, Job, Outputs};
use crate::notice::Notice;
use crate::numeric::random::Seed;
use crate::numeric::summary::variance;
use crate::parameter::{Choice, Kind, Parameter, Range, Settings, chosen};
use crate::sample::Observed;
use crate::simulate::effects::{self, EffectSample, Predictor, Shape};
use crate::study::fitting::fitting;
use crate::study::nuisance::{Learning, Models, Nuisance, Sample, Supplied};
use crate::study::parameters::{N, REPLICATES};
use crate::study::{Context, Error, Plan, pipeline};
use serde::Serialize;
use std::rc::Rc;

const fn slider(name: &'static str, label: &'static str, ends: [f64; 2], help: &'static str) -> Parameter {
    let least = if ends[0] < 0.0 { -10.0 } else { 0.0 };
    Parameter::new(name, label, Kind::Number(Range::real(least, 10.0).slider(ends[0], ends[1])), help).default("0")
}

pub const SHIFT: Parameter =
    slider("shift", "Shift", [-0.25, 0.25], "Makes every predicted effect too high or too low.");
pub const SCALE: Parameter =
    slider("scale", "Scale", [-1.0, 2.0], "Stretches the predictions. At 0 they are constant; below it, backwards.")
        .default("1");
pub const BEND: Parameter =
    slider("bend", "Bend", [-3.0, 3.0], "Bows the predictions up or down, and keeps their order.");
pub const NOISE: Parameter =
    slider("noise", "Noise", [0.0, 0.3], "The standard deviation of a random error in each prediction.");

const SHAPES: [(Shape, Choice); 4] = [
    (Shape::Demo, Choice::new("demo", "Rising, then level", "expit(1 + 2W) - expit(W), from 0 to 0.26.")),
    (Shape::None, Choice::new("none", "None", "The treatment does nothing for anyone.")),
    (Shape::Linear, Choice::new("linear", "Linear", "A straight rise from 0 to 0.25.")),
    (Shape::Step, Choice::new("step", "A step", "0 below the median of W, and 0.25 above it.")),
];

pub const EFFECT: Parameter = Parameter::new(
    "effect",
    "True effect",
    Kind::Choice(|| SHAPES.map(|(_, choice)| choice).into()),
    "How the true effect depends on the covariate W.",
)
.default("demo");

pub const NUISANCE: Parameter = Parameter::new(
    "nuisance",
    "Propensity and outcome models",
    Kind::Choice(|| {
        vec![
            Choice::new("true", "True", "The simulation's own, which no analyst has."),
            Choice::new("estimated", "Estimated", "Learned out of fold, with the propensity calibrated."),
        ]
    }),
    "The models that turn each row's outcome into a reading of its effect.",
)
.default("true");

pub const CLIP: Parameter = Parameter::new(
    "clip",
    "Clip isotonic by the truth",
    Kind::Flag,
    "Draws the isotonic fit within the range of the true effects, which no analyst knows.",
)
.default("false");

/// As in the published demonstration, whose point is that the end steps of an isotonic fit run wild.
const UNBOUNDED: (f64, f64) = (f64::NEG_INFINITY, f64::INFINITY);

/// The first replicate.
#[derive(Serialize)]
pub struct Shown {
    #[serde(flatten)]
    pub analysis: Analysis,
    #[serde(rename = "sample")]
    pub judged: Judged,
    #[serde(skip)]
    pub sample: Rc<EffectSample>,
    #[serde(skip)]
    pub shape: Shape,
    #[serde(skip)]
    pub predictor: Predictor,
    #[serde(skip)]
    pub predictions: Vec<f64>,
    #[serde(skip)]
    pub oracle: Map,
    #[serde(skip)]
    notices: Vec<Notice>,
}

/// What the truth says of one sample.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Judged {
    pub mse: ByMethod,
    /// The best line from the predictions to the true effects.
    pub oracle_blp: Line,
    /// Of the predictions and the true effects.
    pub correlation: Option<f64>,
    /// The mean true effect in each subgroup.
    pub subgroup_effects: Vec<f64>,
    /// The cuts between subgroups at which the true effect does not rise.
    pub false_cuts: usize,
}

#[derive(Serialize)]
pub struct Line {
    pub intercept: f64,
    pub slope: Option<f64>,
}

pub fn is_estimated(settings: &Settings) -> bool {
    settings.text(&NUISANCE) == "estimated"
}

/// One simulated sample.
#[derive(Clone, Serialize)]
struct Draw {
    seed: Seed,
    row_count: usize,
    shape: Shape,
    is_first: bool,
}

#[derive(Serialize)]
struct Replicate {
    nuisance: Nuisance<Draw>,
    calibrator: &'static Calibrator,
    predictor: Predictor,
}

impl Draw {
    fn simulate(&self, desk: Desk) -> Rc<EffectSample> {
        desk.keep(if self.is_first { "shown sample" } else { "replicate" }, self, || {
            effects::generate(self.row_count, self.shape, self.seed)
        })
    }
}

impl Sample for Draw {
    fn observed(&self, desk: Desk) -> Result<Rc<Observed>, Error> {
        Ok(self.simulate(desk).simulated.observed.clone())
    }
}

impl Replicate {
    /// At least one.
    fn all(context: &Context) -> Vec<Self> {
        let (settings, seed) = (&context.settings, context.seed());
        let [shift, scale, bend, noise] = [SHIFT, SCALE, BEND, NOISE].map(|parameter| settings.number(&parameter));
        let (row_count, shape, learns) =
            (settings.count(&N), chosen(&SHAPES, settings.text(&EFFECT)), is_estimated(settings));
        let learning = Learning { fitting: fitting(settings, seed), learns_arm: learns, learns_outcome: learns };
        let (calibrator, predictor) = (pipeline::calibrator(settings), Predictor { shift, scale, bend, noise });
        let replicate = |index| {
            let sample = Draw { seed: seed.child("replicate", index), row_count, shape, is_first: index == 0 };
            Self {
                nuisance: Nuisance { sample, learning: learning.clone(), is_shared_out: true },
                calibrator,
                predictor,
            }
        };
        (0..settings.count(&REPLICATES)).map(replicate).collect()
    }

    fn scores(
        &self,
        sample: &EffectSample,
        models: impl FnOnce(Supplied) -> Result<Models, Error>,
    ) -> Result<Scores, Error> {
        let truth = Supplied {
            score: sample.simulated.truth.propensity.as_deref(),
            outcomes: sample.outcome_models.each_ref().map(|own| Some(&own[..])),
        };
        let supplied = if self.nuisance.learning.learns_arm { Supplied::default() } else { truth };
        Scores::new(models(supplied)?, self.calibrator, false, &|index| index + 1)
    }

    fn calibrated(&self, sample: &EffectSample, predictions: &[f64], scores: &Scores) -> Calibrated {
        Calibrated::new(
            predictions,
            &scores.pseudo_outcomes,
            &sample.simulated.observed.sampling,
            UNBOUNDED,
            self.nuisance.sample.seed,
        )
    }

    fn show(&self, desk: Desk, outputs: &Outputs) -> Result<Shown, Error> {
        let (sample, shape, predictor) =
            (self.nuisance.sample.simulate(desk), self.nuisance.sample.shape, self.predictor);
        let make = || self.scores(&sample, |supplied| self.nuisance.models(desk, outputs, supplied));
        let scores = desk.try_keep("effect scores", &(&self.nuisance, self.calibrator), make)?;
        let predictions = sample.predictions(predictor);
        let calibrated = self.calibrated(&sample, &predictions, &scores);
        let truth = Readings::new(
            &predictions,
            &sample.simulated.truth.effects,
            &sample.simulated.observed.sampling,
            &calibrated.ranking,
        );
        let Blp { intercept, slope, .. } = Blp::fit(&truth);
        let correlation = slope.map(|slope| slope * (variance(&truth.predictions) / variance(&truth.effects)).sqrt());
        let subgroup_effects = true_means(&calibrated.subgroups, &truth.effects);
        let judged = Judged {
            mse: squared_errors(&calibrated, &truth.effects),
            oracle_blp: Line { intercept, slope },
            correlation: correlation.filter(|correlation| correlation.is_finite()),
            false_cuts: subgroup_effects.windows(2).filter(|pair| pair[1] - pair[0] < 1e-9).count(),
            subgroup_effects,
        };
        let analysis = Analysis::new(calibrated, false);
        let mut notices: Vec<Notice> = scores.notices.iter().cloned().chain(analysis.notice()).collect();
        if shape == Shape::None {
            notices.push(Notice::new("constant-effect", "The true effect is constant, so nothing correlates with it."));
        }
        Ok(Shown { analysis, judged, sample, shape, predictor, predictions, oracle: (BLP.fit)(&truth), notices })
    }
}

impl Job for Replicate {
    /// `None` where its scores failed.
    type Output = Option<Scored>;
    type Error = Error;

    fn run(&self, desk: Desk, _: &Outputs) -> Result<Option<Scored>, Error> {
        let sample = self.nuisance.sample.simulate(desk);
        let scores =
            self.scores(&sample, |supplied| self.nuisance.learning.models(&sample.simulated.observed, supplied));
        let calibrated =
            scores.ok().map(|scores| self.calibrated(&sample, &sample.predictions(self.predictor), &scores));
        Ok(calibrated
            .map(|calibrated| Scored::new(&calibrated, &calibrated.ranking.arrange(&sample.simulated.truth.effects))))
    }
}

pub fn plan(context: &Context, plan: &mut Plan) -> Result<(), Error> {
    let replicates = Replicate::all(context);
    let first = &replicates[0].nuisance;
    first.plan(context.desk, &*first.sample.observed(context.desk)?, plan, true)?;
    for replicate in replicates.into_iter().filter(|_| context.reports(&["errors", "means"])) {
        plan.stream(replicate, &[]);
    }
    Ok(())
}

pub fn summarize(context: &Context, outputs: &Outputs) -> Result<(Findings, Vec<Notice>), Error> {
    let all = Replicate::all(context);
    let shown = context.desk.try_keep("shown", &all[0], || all[0].show(context.desk, outputs))?;
    let replicates = Replicates::new(all.iter().map_while(|replicate| outputs.of(replicate)).collect());
    let notices = shown.notices.iter().cloned().chain(replicates.notice()).collect();
    Ok((Findings::Simulated { shown, replicates }, notices))
}
