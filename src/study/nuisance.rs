//! Models fitted out of fold, as parameters and as jobs.

use super::parameters::SEED;
use super::{Context, Error, Job, Output, Outputs};
use crate::learn::{CrossFit, Fitted, Fitting, Learner, Model, Preset};
use crate::numeric::random::Seed;
use crate::parameter::{Choice, Kind, Parameter, Range, Settings, chosen};
use crate::sample::Observed;
use std::rc::Rc;

pub const LEARNERS: [(Learner, Choice); 6] = [
    (Learner::Auto, Choice::new("auto", "Auto", "Linear and tree models, combined by their held-out loss.")),
    (
        Learner::Logistic,
        Choice::new("logistic", "Logistic regression", "No penalty; least squares for a continuous outcome."),
    ),
    (Learner::Lasso, Choice::new("lasso", "Lasso", "A linear model whose penalty sets some slopes to zero.")),
    (Learner::Ridge, Choice::new("ridge", "Ridge", "A linear model whose penalty shrinks every slope.")),
    (Learner::Forest, Choice::new("forest", "Random forest", "The average of many randomised trees.")),
    (Learner::Boosting, Choice::new("boosting", "Boosted trees", "Small trees, each correcting those before it.")),
];

pub const LEARNER: Parameter = Parameter::new(
    "learner",
    "Learner",
    Kind::Choice(|| LEARNERS.map(|(_, choice)| choice).into()),
    "The model that predicts treatment and outcome from the covariates.",
)
.default("auto");

pub const FOLDS: Parameter = Parameter::new(
    "folds",
    "Folds",
    Kind::Number(Range::whole(1, 100)),
    "Each row is predicted by a model fitted to the other folds; usually 5. 1 is in-sample, for logistic only.",
)
.blank("automatic");

pub const INNER_FOLDS: Parameter = Parameter::new(
    "inner-folds",
    "Inner folds",
    Kind::Number(Range::whole(2, 20)),
    "The folds within each training set that choose the learner's settings; usually 3.",
)
.blank("automatic")
.when(|settings| settings.text(&LEARNER) != "logistic");

pub const REPEATS: Parameter = Parameter::new(
    "repeats",
    "Repeats",
    Kind::Number(Range::whole(1, 50)),
    "How often the folds are drawn afresh and the predictions averaged. Auto takes up to 10 on small data.",
)
.blank("automatic");

pub const TREES: Parameter = Parameter::new(
    "trees",
    "Trees",
    Kind::Numbers(Range::whole(1, 5000).log_slider(1.0, 300.0)),
    "How many trees to grow. If empty or a list, the best value is found.",
)
.blank("tuned")
.when(|settings| matches!(settings.text(&LEARNER), "forest" | "boosting" | "auto"));

pub const DEPTH: Parameter = Parameter::new(
    "depth",
    "Tree depth",
    Kind::Numbers(Range::whole(1, 30).slider(1.0, 12.0)),
    "Deeper trees fit finer detail. If empty or a list, the best value is found.",
)
.blank("tuned")
.when(TREES.applies);

pub const LEARNING_RATE: Parameter = Parameter::new(
    "learning-rate",
    "Learning rate",
    Kind::Numbers(Range::real(0.001, 1.0)),
    "How much of each boosted tree is used. If empty or a list, the best value is found.",
)
.blank("tuned")
.when(|settings| matches!(settings.text(&LEARNER), "boosting" | "auto"));

pub const PENALTY: Parameter = Parameter::new(
    "penalty",
    "Penalty",
    Kind::Numbers(Range::real(1e-6, 1e4).log_slider(0.001, 10.0)),
    "How hard slopes are shrunk (glmnet's λ). If empty or a list, the best value is found.",
)
.blank("tuned")
.when(|settings| matches!(settings.text(&LEARNER), "lasso" | "ridge"));

/// Everything that [`fitting`] reads.
pub const FITTING: &[Parameter] = &[SEED, LEARNER, FOLDS, INNER_FOLDS, REPEATS, TREES, DEPTH, LEARNING_RATE, PENALTY];

pub fn learner_named(name: &str) -> Learner {
    chosen(&LEARNERS, name)
}

pub fn fitting(settings: &Settings, seed: Seed) -> Fitting {
    let count = |parameter| settings.optional_number(parameter).map(|count| count as usize);
    let counts = |parameter| settings.numbers(parameter).iter().map(|&count| count as usize).collect();
    Fitting {
        learner: learner_named(settings.text(&LEARNER)),
        preset: Preset::Quick,
        folds: count(&FOLDS),
        inner_folds: count(&INNER_FOLDS),
        repeats: count(&REPEATS),
        trees: counts(&TREES),
        depth: counts(&DEPTH),
        learning_rate: settings.numbers(&LEARNING_RATE).into(),
        penalty: settings.numbers(&PENALTY).into(),
        seed,
    }
}

/// Cross-fitted models of one sample. Their pieces are a study's first jobs, in order.
pub struct Nuisance {
    key: String,
    /// The propensity model and the outcome models, where they are wanted.
    fits: [Option<Rc<CrossFit>>; 2],
}

impl Nuisance {
    /// `wanted` says whether to learn the propensity, and whether the outcomes. `sample_key` identifies `observed`.
    pub fn new(context: &Context, observed: &Rc<Observed>, sample_key: &str, wanted: [bool; 2]) -> Result<Self, Error> {
        let key = format!("{sample_key}{}", context.key(&[FITTING]));
        let fitting = fitting(&context.settings, context.seed());
        let fit = |wanted: bool, slot, model| {
            let make = || CrossFit::new(observed.clone(), model, &fitting, None);
            wanted.then(|| context.try_keep(slot, key.clone(), make)).transpose()
        };
        let fits =
            [fit(wanted[0], "propensity model", Model::Propensity)?, fit(wanted[1], "outcome models", Model::Outcome)?];
        Ok(Self { key, fits })
    }

    fn piece_counts(&self) -> [usize; 2] {
        self.fits.each_ref().map(|fit| fit.as_ref().map_or(0, |fit| fit.piece_count()))
    }

    pub fn job_count(&self) -> usize {
        self.piece_counts().iter().sum()
    }

    pub fn jobs(&self) -> Vec<Job> {
        let models = ["propensity", "outcome"].into_iter().zip(self.piece_counts());
        models
            .flat_map(|(model, count)| {
                (0..count).map(move |piece| Job::leading(format!("{} {model} {piece}", self.key)))
            })
            .collect()
    }

    /// `None` for a job that comes after these.
    pub fn run(&self, job: usize) -> Option<Output> {
        let [first, second] = self.piece_counts();
        let (model, piece) = if job < first { (0, job) } else { (1, job - first) };
        self.fits[model].as_ref().filter(|_| job < first + second).map(|fit| Output::of(&fit.fit_piece(piece)))
    }

    /// The propensity model and the outcome models, from the outputs of [`Self::jobs`].
    pub fn combine(&self, outputs: &Outputs) -> [Option<Fitted>; 2] {
        let [first, second] = self.piece_counts();
        let jobs = [0..first, first..first + second];
        [0, 1].map(|model| self.fits[model].as_ref().map(|fit| fit.combine(&outputs.finished(jobs[model].clone()))))
    }

    /// The numbers of folds and of repeats, if anything is learned.
    pub fn design(&self) -> Option<[usize; 2]> {
        self.fits.iter().flatten().next().map(|fit| [fit.folds(), fit.repeats()])
    }
}
