//! Where the samples come from: a simulated process, or an official ACIC instance.

use crate::jobs::Desk;
use crate::numeric::random::Seed;
use crate::parameter::{Choice, Kind, Parameter, Range, Settings, chosen};
use crate::sample::Observed;
use crate::simulate::acic::{self, Design, Shape};
use crate::simulate::confounder::Confounder;
use crate::simulate::{Simulated, simple};
use crate::study::nuisance::Sample;
use crate::study::parameters;
use crate::study::reading::File;
use crate::study::{Context, Error};
use serde::Serialize;
use std::rc::Rc;

pub const PROCESS: Parameter = Parameter::new(
    "process",
    "Process",
    Kind::Choice(|| {
        vec![
            Choice::new("simple", "Simple", "Four normal confounders, linear models and an effect of 5."),
            Choice::new("acic", "ACIC-style", "Random nonlinear models on 4,802 real rows of 58 covariates."),
        ]
    }),
    "How the samples are simulated.",
)
.default("simple")
.when(|settings| !settings.has_data);

pub const N: Parameter = parameters::N.default("10000").when(is_simple);

pub const CONFOUNDERS: [(Confounder, Choice); 4] = [
    (Confounder::Measured, Choice::new("measured", "Measured", "The learner sees X1 as it is.")),
    (Confounder::Omitted, Choice::new("omitted", "Left out", "The learner does not see X1.")),
    (Confounder::Noisy, Choice::new("noisy", "Noisy", "The learner sees X1 + N(0, 1).")),
    (Confounder::Shifted, Choice::new("shifted", "Noisy, shifted", "The learner sees X1 + N(2, 1).")),
];

pub const CONFOUNDER: Parameter = Parameter::new(
    "confounder",
    "Confounder X1",
    Kind::Choice(|| CONFOUNDERS.map(|(_, choice)| choice).into()),
    "What the learner sees of the first confounder.",
)
.default("measured")
.when(is_simple);

const SHAPES: [(Shape, Choice); 4] = [
    (Shape::Linear, Choice::new("linear", "Linear", "A sum of the covariates.")),
    (Shape::Polynomial, Choice::new("polynomial", "Polynomial", "Powers up to cubes, and their products.")),
    (Shape::Step, Choice::new("step", "Step", "Jumps and kinks, and their products.")),
    (Shape::Exponential, Choice::new("exponential", "Exponential", "Polynomial, plus the exponential of a sum.")),
];
const SHAPE: Kind = Kind::Choice(|| SHAPES.map(|(_, choice)| choice).into());

pub const TREATMENT_SHAPE: Parameter =
    Parameter::new("treatment-shape", "Treatment model", SHAPE, "How the log odds depend on the covariates.")
        .default("polynomial")
        .when(is_acic_style);

pub const OUTCOME_SHAPE: Parameter =
    Parameter::new("outcome-shape", "Outcome model", SHAPE, "How the outcome depends on the covariates.")
        .default("step")
        .when(is_acic_style);

pub const OVERLAP: Parameter = Parameter::new(
    "overlap",
    "Overlap",
    Kind::Number(Range::real(0.0, 1.0).slider(0.0, 1.0)),
    "From 0, where most propensities are near 0 or 1, to 1, a randomised trial.",
)
.default("0.6")
.when(is_acic_style);

pub const HETEROGENEITY: Parameter = Parameter::new(
    "heterogeneity",
    "Effect heterogeneity",
    Kind::Number(Range::real(0.0, 20.0).slider(0.0, 6.0)),
    "The standard deviation of the effect from row to row.",
)
.default("2")
.when(is_acic_style);

pub fn is_simple(settings: &Settings) -> bool {
    !settings.has_data && settings.text(&PROCESS) == "simple"
}

fn is_acic_style(settings: &Settings) -> bool {
    !settings.has_data && !is_simple(settings)
}

#[derive(Clone, Serialize)]
pub(super) enum Process {
    Simple(usize),
    Acic(Design),
    /// Its replicates differ only in their folds.
    Instance(File),
}

/// One sample of the study.
#[derive(Clone, Serialize)]
pub struct Draw {
    pub replicate: usize,
    pub seed: Seed,
    pub confounder: Confounder,
    pub(super) process: Process,
}

impl Draw {
    /// The replicate as the parameters describe it.
    pub fn new(context: &Context, replicate: usize) -> Self {
        let settings = &context.settings;
        let process = match settings.has_data {
            true => Process::Instance(File::plain(context)),
            false if is_simple(settings) => Process::Simple(settings.count(&N)),
            false => Process::Acic(Design {
                treatment: chosen(&SHAPES, settings.text(&TREATMENT_SHAPE)),
                outcome: chosen(&SHAPES, settings.text(&OUTCOME_SHAPE)),
                overlap: settings.number(&OVERLAP),
                heterogeneity: settings.number(&HETEROGENEITY),
            }),
        };
        let confounder = chosen(&CONFOUNDERS, if is_simple(settings) { settings.text(&CONFOUNDER) } else { "" });
        Self { replicate, seed: context.seed().child("replicate", replicate), confounder, process }
    }

    pub fn simulated(&self, desk: Desk) -> Result<Rc<Simulated>, Error> {
        let is_first = self.replicate == 0 && self.confounder == Confounder::Measured;
        desk.try_keep(if is_first { "first draw" } else { "draw" }, self, || {
            Ok(match &self.process {
                Process::Simple(row_count) => {
                    self.confounder.apply(&simple::generate(*row_count, self.seed).0, self.seed)
                }
                Process::Acic(design) => acic::generate(design, self.seed),
                Process::Instance(file) => acic::read_instance(&*file.table(desk)?)?,
            })
        })
    }
}

impl Sample for Draw {
    fn observed(&self, desk: Desk) -> Result<Rc<Observed>, Error> {
        Ok(self.simulated(desk)?.observed.clone())
    }
}
