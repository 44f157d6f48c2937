//! How the scores are spoilt, and on what samples.

use crate::parameter::{Choice, Kind, Parameter, Range};
use crate::study::parameters::{BINS, N, REPLICATES, SEED, WORKERS};
use crate::study::pipeline;

pub const PARAMETERS: &[Parameter] = &[
    GAMMA.lead(),
    SHIFT.main(),
    NOISE.main(),
    pipeline::CALIBRATOR.main(),
    pipeline::ESTIMATOR.main(),
    OUTCOME_MODEL,
    SEPARATION,
    pipeline::ESTIMAND,
    pipeline::STRATA,
    pipeline::FIXED_WIDTH,
    pipeline::REPLACEMENT,
    pipeline::CAP,
    pipeline::TRIM,
    N.default("10000"),
    REPLICATES.default("10"),
    GAMMAS,
    BINS,
    // A typical sample: at γ = 2 its raw estimate is near the median over seeds.
    SEED.default("7"),
    WORKERS,
];

const GAMMA_RANGE: Range = Range::real(0.01, 10.0);

pub const GAMMA: Parameter = Parameter::new(
    "gamma",
    "Deformation γ",
    Kind::Number(GAMMA_RANGE.log_slider(0.125, 4.0)),
    "Below 1 the scores are underconfident; above 1, overconfident. It multiplies the true log odds.",
)
.default("2");

pub const SHIFT: Parameter = Parameter::new(
    "shift",
    "Shift",
    Kind::Number(Range::real(-10.0, 10.0).slider(-2.0, 2.0)),
    "Makes every score too high or too low. It is added to the log odds.",
)
.default("0");

pub const NOISE: Parameter = Parameter::new(
    "noise",
    "Noise",
    Kind::Number(Range::real(0.0, 10.0).slider(0.0, 2.0)),
    "Moves each score at random. It is the standard deviation of an error in the log odds.",
)
.default("0");

pub const SEPARATION: Parameter = Parameter::new(
    "separation",
    "Separation",
    Kind::Number(Range::real(0.0, 20.0).slider(0.0, 6.0)),
    "How strongly the covariates decide the treatment. At 0 it is randomised; at 5 the arms hardly overlap.",
)
.default("1");

pub const OUTCOME_MODEL: Parameter = Parameter::new(
    "outcome-model",
    "Outcome model",
    Kind::Choice(|| {
        vec![
            Choice::new("right", "Right", "A linear model of all four confounders."),
            Choice::new("wrong", "Wrong", "A linear model that overlooks X3."),
        ]
    }),
    "The model of the outcome, for a doubly robust estimator.",
)
.default("right")
.when(|settings| pipeline::estimator(settings).needs_outcome_models);

pub const GAMMAS: Parameter = Parameter::new(
    "gammas",
    "Values of γ to sweep",
    Kind::Numbers(GAMMA_RANGE),
    "Each is tried on every replicate, with the shift and the noise.",
)
.default("1/8,1/4,1/3,1/2,3/4,1,1.25,1.5,1.75,2,3");
