//! Simulated treatments and outcomes on the real covariates of the ACIC 2016 challenge (Dorie et al., 2019).

mod instance;
mod surface;
mod transpose;

pub use instance::{InstanceError, read_instance};
pub use surface::Shape;

use super::{Simulated, Truth};
use crate::numeric::math::expit_all;
use crate::numeric::random::Seed;
use crate::numeric::vector::add_scaled;
use crate::sample::{Covariates, Observed};
use crate::table::{ReadOptions, Table};
use std::rc::Rc;
use surface::Inputs;

pub const ROW_COUNT: usize = 4802;
/// The outcome's scale, as in the official instances: its mean varies five times as much as its noise.
const SIGNAL_SD: f64 = 5.0;
const NOISE_SD: f64 = 1.0;
/// The spread of the log odds where `overlap` is 0.
const WIDEST_LOG_ODDS_SD: f64 = 3.0;
const MEAN_LOG_ODDS: f64 = -0.7;

/// The controls of the ACIC-style generator.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
pub struct Design {
    pub treatment: Shape,
    pub outcome: Shape,
    /// From 0, where most propensities are near 0 or 1, to 1, a randomised trial.
    pub overlap: f64,
    /// The standard deviation of the rows' expected effects.
    pub heterogeneity: f64,
}

/// The shapes of the challenge's setting 42.
impl Default for Design {
    fn default() -> Self {
        Self { treatment: Shape::Polynomial, outcome: Shape::Step, overlap: 0.6, heterogeneity: 2.0 }
    }
}

/// The 58 covariates, as 79 model columns.
pub fn covariates() -> Covariates {
    thread_local! {
        static COVARIATES: Covariates = {
            let csv = transpose::transpose(include_str!(concat!(env!("OUT_DIR"), "/acic_columns.csv")));
            let table = Table::read(csv.as_bytes(), &ReadOptions::default(), &mut |_| ());
            table.ok().and_then(|table| table.covariates(&["*".to_string()]).ok()).expect("the bundled covariates are valid")
        };
    }
    COVARIATES.with(Covariates::clone)
}

/// Each seed draws new treatment and outcome models, as well as new noise.
pub fn generate(design: &Design, seed: Seed) -> Simulated {
    let covariates = covariates();
    let inputs = Inputs::choose(&covariates, seed);
    let mut propensity = vec![MEAN_LOG_ODDS; ROW_COUNT];
    let log_odds_sd = WIDEST_LOG_ODDS_SD * (1.0 - design.overlap);
    add_scaled(&mut propensity, log_odds_sd, &inputs.treatment_surface(design.treatment, seed));
    expit_all(&mut propensity);
    let mut coins = seed.stream("treatment");
    let treatment = coins.bernoullis(&propensity);

    let baseline = inputs.outcome_surface(design.outcome, seed);
    let modifier = inputs.effect_surface(design.outcome, seed);
    let mean_effect = 2.0 + 3.0 * seed.stream("mean effect").uniform();
    let [untreated, treated] = [0, 1].map(|arm| {
        let mut outcome = seed.child("arm", arm).stream("noise").normals(ROW_COUNT, NOISE_SD);
        add_scaled(&mut outcome, SIGNAL_SD, &baseline);
        if arm == 1 {
            outcome.iter_mut().zip(&modifier).for_each(|(y, x)| *y += mean_effect + design.heterogeneity * x);
        }
        outcome
    });
    observe(covariates, treatment, [&untreated, &treated], Some(propensity))
}

/// Shows each row's outcome under its own arm, and keeps the rest as the truth.
fn observe(
    covariates: Covariates,
    treatment: Vec<f64>,
    potential: [&[f64]; 2],
    propensity: Option<Vec<f64>>,
) -> Simulated {
    let outcome = treatment.iter().enumerate().map(|(row, &a)| potential[usize::from(a == 1.0)][row]).collect();
    let effects = potential[1].iter().zip(potential[0]).map(|(y1, y0)| y1 - y0).collect();
    Simulated {
        observed: Rc::new(Observed::simple(&treatment, outcome, covariates)),
        truth: Truth { propensity, effects },
    }
}
