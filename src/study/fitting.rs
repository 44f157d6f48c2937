//! The parameters that say how models are fitted.

use crate::learn::{Fitting, Learner, Preset};
use crate::numeric::random::Seed;
use crate::parameter::{Choice, Kind, Parameter, Range, Settings, chosen};

pub const LEARNERS: [(Learner, Choice); 6] = [
    (Learner::Auto, Choice::new("auto", "Auto", "Smooth, linear and tree models, combined by their held-out loss.")),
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
    "Each row is predicted by a model fitted to the other folds; usually 5. 1 is in-sample: in an analysis, for logistic only.",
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
    "How often the folds are drawn afresh and the predictions averaged. Auto takes up to 8 on small data.",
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
        may_overfit: false,
        inner_folds: count(&INNER_FOLDS),
        repeats: count(&REPEATS),
        trees: counts(&TREES),
        depth: counts(&DEPTH),
        learning_rate: settings.numbers(&LEARNING_RATE).into(),
        penalty: settings.numbers(&PENALTY).into(),
        seed,
    }
}
