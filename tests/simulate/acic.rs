//! The ACIC-style generator, official instance files, and the broken variants of the simple process.

use postcal::numeric::math::logit;
use postcal::numeric::random::Seed;
use postcal::numeric::regression::{self, Family};
use postcal::numeric::summary::{extent, mean, mean_squared_difference, variance};
use postcal::simulate::acic::{self, Design, InstanceError, ROW_COUNT, Shape};
use postcal::simulate::confounder::Confounder;
use postcal::simulate::{Simulated, simple};
use postcal::table::{ReadOptions, Table};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const SHAPES: [Shape; 4] = [Shape::Linear, Shape::Polynomial, Shape::Step, Shape::Exponential];

fn seed() -> Seed {
    Seed::from_text("acic")
}

fn log_odds(sample: &Simulated) -> Vec<f64> {
    sample.truth.propensity.as_ref().unwrap().iter().map(|&p| logit(p)).collect()
}

/// The variance that a linear function of the covariates leaves unexplained.
fn nonlinear_variance(values: &[f64]) -> f64 {
    let covariates = acic::covariates();
    let linear = regression::fit(Family::Continuous, &covariates.slices(), values, None);
    mean_squared_difference(&linear.values(&covariates.slices(), ROW_COUNT), values)
}

fn instance(header: &str, row_count: usize, row: impl Fn(usize) -> String) -> Result<Simulated, InstanceError> {
    let text = (0..row_count).fold(header.to_string(), |text, index| text + "\n" + &row(index));
    acic::read_instance(&Table::read(text.as_bytes(), &ReadOptions::default(), &mut |_| ()).unwrap())
}

#[test]
fn the_covariates_are_the_challenges() {
    // pandas: get_dummies(read_csv("x.csv"), drop_first=True).shape, and the mean of x_1.
    let covariates = acic::covariates();
    assert_eq!((covariates.columns[0].values.len(), covariates.columns.len()), (4802, 79));
    assert!((mean(&covariates.columns[0].values) - 25.3125780925).abs() < 1e-9);
}

#[test]
fn only_the_linear_shape_is_linear() {
    for shape in SHAPES {
        let sample = acic::generate(&Design { treatment: shape, outcome: shape, ..Design::default() }, seed());
        let Simulated { observed, truth } = &sample;
        let untreated: Vec<f64> = (0..ROW_COUNT)
            .map(|row| observed.response.values[row] - observed.arms.indicator(1)[row] * truth.effects[row])
            .collect();
        let (in_log_odds, in_outcome) = (nonlinear_variance(&log_odds(&sample)), nonlinear_variance(&untreated));
        // The outcome's noise has variance 1.
        assert_eq!(
            (in_log_odds < 1e-12, in_outcome < 1.1),
            (shape == Shape::Linear, shape == Shape::Linear),
            "{shape:?}"
        );
    }
}

#[test]
fn official_files_are_read_in_both_layouts() {
    let with_propensity = instance(r#""","z","y","y.0","y.1","mu.0","mu.1","e""#, ROW_COUNT, |row| {
        format!("\"{}\",{},{},1.5,4,1,3,0.25", row + 1, row % 2, [1.5, 4.0][row % 2])
    });
    let without = instance("z,y0,y1,mu0,mu1", ROW_COUNT, |row| format!("{},1.5,4,1,3", row % 2));
    for (sample, propensity) in [(with_propensity.unwrap(), Some(vec![0.25; ROW_COUNT])), (without.unwrap(), None)] {
        assert_eq!(sample.observed.response.values[..3], [1.5, 4.0, 1.5]);
        assert_eq!((sample.truth.effects, sample.truth.propensity), (vec![2.5; ROW_COUNT], propensity));
    }
}

#[test]
fn other_files_are_refused_with_the_reason() {
    assert_eq!(instance("a,y", 20, |_| "1,2".into()).unwrap_err(), InstanceError::Columns);
    assert_eq!(instance("z,y0,y1", 20, |_| "1,2,3".into()).unwrap_err(), InstanceError::Rows(20));
    let third_arm = instance("z,y0,y1", ROW_COUNT, |row| format!("{},2,3", row % 3)).unwrap_err();
    assert_eq!(third_arm.to_string(), "Column \"z\" has 2 in row 4. It needs 0 or 1 in every row.");
}

#[test]
fn broken_variants_change_only_the_first_confounder() {
    let (sample, _) = simple::generate(5000, seed());
    let original = sample.observed.covariates.slices();
    assert_eq!(Confounder::Omitted.apply(&sample, seed()).observed.covariates.slices(), original[1..]);
    for (confounder, shift) in [(Confounder::Noisy, 0.0), (Confounder::Shifted, 2.0)] {
        let broken = confounder.apply(&sample, seed()).observed;
        let columns = broken.covariates.slices();
        let errors: Vec<f64> = columns[0].iter().zip(original[0]).map(|(seen, x)| seen - x).collect();
        assert!((mean(&errors) - shift).abs() < 0.05 && (variance(&errors) - 1.0).abs() < 0.07);
        assert_eq!((&columns[1..], &broken.response.values), (&original[1..], &sample.observed.response.values));
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 60, rng_seed: RngSeed::Fixed(3), failure_persistence: None, ..Default::default() })]

    #[test]
    fn the_controls_do_what_they_say(
        shapes in [0usize..4, 0usize..4], overlap in 0.0..=1.0, heterogeneity in 0.0..6.0, key in 0usize..10_000,
    ) {
        let design = Design { treatment: SHAPES[shapes[0]], outcome: SHAPES[shapes[1]], overlap, heterogeneity };
        let sample = acic::generate(&design, seed().child("case", key));
        let propensity = sample.truth.propensity.as_ref().unwrap();
        let (least, most) = extent(propensity);
        prop_assert!(least > 0.0 && most < 1.0);
        prop_assert!((mean(sample.observed.arms.indicator(1)) - mean(propensity)).abs() < 0.03);
        prop_assert!((variance(&log_odds(&sample)).sqrt() - 3.0 * (1.0 - overlap)).abs() < 1e-3);
        // Each potential outcome has noise of its own.
        prop_assert!((variance(&sample.truth.effects) / (heterogeneity * heterogeneity + 2.0) - 1.0).abs() < 0.1);
    }
}
