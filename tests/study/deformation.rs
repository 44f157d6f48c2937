//! The ways to spoil scores, and the weighted population that they give.

use crate::support::*;
use postcal::figure;
use postcal::jobs::Workspace;
use postcal::numeric::random::Seed;
use postcal::simulate::scores::Deformation;
use postcal::study::population::Population;
use postcal::study::{Context, Request, STUDIES};
use proptest::prelude::*;
use serde_json::{Value as Json, json};

fn report(values: Json) -> Json {
    let request = request("deformation", &merged(&json!({"replicates": 1, "gammas": 1}), &values), false);
    json!(Context::new(&request, &Workspace::default()).unwrap().run_all().unwrap())
}

fn logit(p: f64) -> f64 {
    libm::log(p / (1.0 - p))
}

proptest! {
    #![proptest_config(seeded(32))]

    #[test]
    fn the_log_odds_are_scaled_and_then_shifted(gamma in 0.1..3.0, shift in -2.0..2.0, log_odds in -2.0..2.0) {
        let [score] = Deformation { gamma, shift, noise: 0.0 }.scores(&[log_odds], Seed::from_text("1"))[..] else { panic!() };
        prop_assert!((logit(score) - (gamma * log_odds + shift)).abs() < 1e-9);
    }

    /// Platt scaling of the log odds can undo any line through them.
    #[test]
    fn calibration_undoes_any_gamma_and_shift(gamma in 0.2..2.5, shift in -2.0..2.0) {
        let estimate = |gamma: f64, shift: f64| {
            let values = json!({"n": 500, "calibrator": "platt-logit", "gamma": gamma, "shift": shift});
            number(&report(values), "sample/calibrated/estimate")
        };
        prop_assert!((estimate(gamma, shift) - estimate(1.0, 0.0)).abs() < 1e-4);
    }
}

#[test]
fn the_noise_has_the_standard_deviation_that_is_asked_for() {
    let scores = Deformation { gamma: 1.0, shift: 0.0, noise: 0.7 }.scores(&[0.0; 40_000], Seed::from_text("1"));
    let squares: f64 = scores.iter().map(|&score| logit(score) * logit(score)).sum();
    assert_near((squares / 40_000.0).sqrt(), 0.7, 0.01, "standard deviation");
}

#[test]
fn an_arms_mean_is_its_weighted_mean() {
    let (values, treatment) = ([1.0, 3.0, 2.0, 6.0], [0.0, 0.0, 1.0, 1.0]);
    let population = Population::new("X", &values, &treatment, [&[1.0, 3.0, 3.0, 1.0], &[1.0; 4]]);
    assert_eq!([population.unweighted.gap, population.raw.gap], [4.0 - 2.0, 3.0 - 2.5]);
    assert_eq!(population.raw.treated.rows, [[2.0, 1.5], [6.0, 0.5]]);
}

/// Scores of γ times log odds L ~ N(0, v) weigh the treated by p(L) (1 + exp(-γL)), and X3 has covariance 1.8 with L.
/// The gaps are from quadrature, in R 4.5.3: `g <- function(k, v = 0.745) { w <- function(l) dnorm(l, 0, sqrt(v)) * plogis(l)
/// / plogis(k * l); 2 * 1.8 / v * integrate(\(l) l * w(l), -12, 12)$value / integrate(w, -12, 12)$value }`.
#[test]
fn the_arms_are_apart_then_in_line_then_crossed() {
    for (gamma, gap) in [(0.25, 1.173), (1.0, 0.0), (2.0, -2.533)] {
        let report = report(json!({"n": 200_000, "gamma": gamma}));
        assert_near(number(&report, "population/unweighted/gap"), 1.549, 0.05, "unweighted");
        assert_near(number(&report, "population/raw/gap"), gap, 0.05 + 0.1 * gamma * gamma, gamma);
        assert_near(number(&report, "population/calibrated/gap"), 0.0, 0.2, gamma);
    }
}

#[test]
fn a_figure_that_is_not_wanted_has_no_jobs() {
    let jobs = |study: &str, figures: &[&str], only_figures| {
        let figures = Some(figures.iter().map(|&id| id.into()).collect());
        let values = if study == "ate" { json!({}) } else { json!({"n": 200}) };
        let request = Request { with_figures: true, figures, only_figures, ..request(study, &values, false) };
        let workspace = Workspace::default();
        Context::new(&request, &workspace).unwrap().plan().unwrap().jobs.iter().filter(|job| !job.leads).count()
    };
    for study in STUDIES {
        assert_eq!(jobs(study.name, &["estimates", "effects"], true), 0, "{}", study.name);
    }
    assert_eq!([jobs("deformation", &["curves"], true), jobs("deformation", &["estimates"], false)], [1, 10]);
}

#[test]
fn every_figure_that_comes_late_was_awaited() {
    for study in ["deformation", "learners", "cate"] {
        let request = Request { with_figures: true, ..request(study, &json!({"n": 300, "replicates": 2}), false) };
        let workspace = Workspace::default();
        let context = Context::new(&request, &workspace).unwrap();
        let plan = context.plan().unwrap();
        let leading =
            plan.jobs.iter().enumerate().map(|(at, job)| job.leads.then(|| context.run(at, Vec::new()).unwrap()));
        let first = context.report(leading.collect()).unwrap();
        let ids = |report| Vec::from_iter(figure::view(report).figures.into_iter().map(|figure| figure.id));
        let (mut expected, last) = (ids(&first), context.run_all().unwrap());
        expected.extend(figure::awaited(&first).into_iter().map(|[id, _]| id.to_string()));
        let mut all = ids(&last);
        [&mut expected, &mut all].into_iter().for_each(|ids| ids.sort());
        assert_eq!(all, expected);
    }
}
