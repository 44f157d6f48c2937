//! Effect calibrators, subgroups and the simulation behind them.

use postcal::calibrate::effect::{CALIBRATORS, Readings};
use postcal::diagnose::effect::{bins, calibration_error};
use postcal::infer::effects::Blp;
use postcal::infer::effects::subgroups::{self, Subgroup};
use postcal::numeric::random::Seed;
use postcal::numeric::rank::Ranking;
use postcal::numeric::summary::{mean, mean_squared_difference};
use postcal::sample::Sampling;
use postcal::sample::folds::split_rows;
use postcal::simulate::effects::{Predictor, Shape, generate};
use postcal::table::{ReadOptions, Table};
use proptest::prelude::*;

fn readings(predictions: &[f64], effects: &[f64]) -> Readings {
    Readings::new(predictions, effects, &Sampling::independent(effects.len()), &Ranking::of(predictions))
}

fn fitted(name: &str, rows: &Readings) -> Vec<f64> {
    (CALIBRATORS.iter().find(|each| each.name == name).unwrap().fit)(rows).apply(&rows.predictions)
}

const ANY: (f64, f64) = (f64::NEG_INFINITY, f64::INFINITY);

fn subgroups_of(rows: &Readings) -> Vec<Subgroup> {
    let sides = rows.sampling.halves(Seed::from_text("1"));
    let (first, second) = split_rows(0..rows.row_count() as u32, |rank| sides[rank]);
    subgroups::find(rows, &[rows.take(&first), rows.take(&second)], ANY).unwrap_or_default()
}

fn grid(count: usize) -> Vec<f64> {
    (0..count).map(|k| k as f64 / count as f64).collect()
}

#[test]
fn the_simulated_curves_are_the_demos() {
    // The file is the demo's sample, from R 4.2 with set.seed(12345), and so is its lm(cate ~ tau.hat).
    let table = Table::read(include_bytes!("../cases/cate_demo.csv"), &ReadOptions::default(), &mut |_| {}).unwrap();
    let [w, tau] = ["w", "tau"].map(|name| table.numbers(name).unwrap());
    let predictions = Predictor::DEMO.curve(&w);
    assert!(mean_squared_difference(&predictions, &tau) < 1e-28);
    let oracle = Blp::fit(&readings(&predictions, &Shape::Demo.effects(&w)));
    assert!((oracle.intercept - 0.00666533507303).abs() < 1e-12);
    assert!((oracle.slope.unwrap() - 0.66516906380008).abs() < 1e-12);
}

#[test]
fn a_longer_sample_starts_with_the_shorter_one() {
    let [short, long] = [100, 301].map(|n| generate(n, Shape::Demo, Seed::from_text("1")));
    let noisy = Predictor { noise: 0.1, bend: 1.0, ..Predictor::DEMO };
    assert_eq!(short.predictions(noisy), long.predictions(noisy)[..100]);
    assert_eq!(short.simulated.observed.response.values[..], long.simulated.observed.response.values[..100]);
}

#[test]
fn smooth_follows_any_increasing_curve_that_has_no_noise() {
    let x = grid(3200);
    let curves: [fn(f64) -> f64; 3] = [|x| 3.0 * x - 1.0, |x| x * x * x, |x| (x - 0.5).max(0.0)];
    for curve in curves {
        let y: Vec<f64> = x.iter().map(|&x| curve(x)).collect();
        assert!(mean_squared_difference(&fitted("smooth", &readings(&x, &y)), &y) < 1e-6);
    }
}

#[test]
fn an_outlying_prediction_does_not_flatten_smooth() {
    let (truth, mut x) = (grid(2000), grid(2000));
    x[1999] = 1e6;
    let noise = Seed::from_text("1").stream("noise").normals(2000, 0.5);
    let rows = readings(&x, &truth.iter().zip(noise).map(|(y, e)| y + e).collect::<Vec<_>>());
    assert!(mean_squared_difference(&fitted("smooth", &rows), &truth) < 0.003);
    assert!(mean_squared_difference(&fitted("blp", &rows), &truth) > 0.08);
}

#[test]
fn three_clear_levels_are_three_subgroups() {
    let x: Vec<f64> = (0..3000).map(|row| f64::from(row / 1000)).collect();
    let noise = Seed::from_text("1").stream("noise").normals(3000, 1.0);
    let rows = readings(&x, &x.iter().zip(noise).map(|(x, e)| x + e).collect::<Vec<_>>());
    let found = subgroups_of(&rows);
    assert_eq!(
        found.iter().map(|group| (group.from, group.n)).collect::<Vec<_>>(),
        [(0.0, 1000), (1.0, 1000), (2.0, 1000)]
    );
    // Each rests on about 500 rows of unit variance.
    assert!(found.iter().all(|group| (group.ci[1] - group.estimate - 1.96 / 500.0_f64.sqrt()).abs() < 0.01));
}

#[test]
fn effects_that_do_not_vary_are_no_evidence() {
    let blp = Blp::fit(&readings(&grid(777), &[0.1; 777]));
    assert!(!blp.finds_heterogeneity() && !blp.runs_backwards(), "{blp:?}");
}

/// From 20 rows up, with anything from one distinct prediction to no ties.
fn samples() -> impl Strategy<Value = Readings> {
    (prop_oneof![1..6_i32, 6..100_000], -2.0..2.0).prop_flat_map(|(levels, slope): (i32, f64)| {
        prop::collection::vec((0..levels, -1.0..1.0), 20..400).prop_map(move |rows: Vec<(i32, f64)>| {
            let x: Vec<f64> = rows.iter().map(|row| f64::from(row.0) / f64::from(levels)).collect();
            readings(&x, &x.iter().zip(&rows).map(|(x, row)| slope * x + row.1).collect::<Vec<_>>())
        })
    })
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: prop::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn calibrators_keep_the_mean_and_the_order(rows in samples()) {
        for calibrator in CALIBRATORS {
            let values = fitted(calibrator.name, &rows);
            prop_assert!((mean(&values) - rows.mean_effect()).abs() < 1e-9, "{}", calibrator.name);
            prop_assert!(calibrator.name == "blp" || values.windows(2).all(|pair| pair[0] <= pair[1] + 1e-12));
        }
    }

    #[test]
    fn units_change_nothing(rows in samples(), scale in prop::sample::select(vec![1e-40, 1e-3, 7.0, 1e40])) {
        let rescaled = |values: &[f64], scale: f64| values.iter().map(|x| (x + 5.0) * scale).collect::<Vec<_>>();
        let other = readings(&rescaled(&rows.predictions, 1.0 / scale), &rescaled(&rows.effects, scale));
        for calibrator in CALIBRATORS {
            let back: Vec<f64> = fitted(calibrator.name, &other).iter().map(|y| y / scale - 5.0).collect();
            prop_assert!(mean_squared_difference(&back, &fitted(calibrator.name, &rows)) < 1e-14, "{}", calibrator.name);
        }
        let [p, other_p] = [&rows, &other].map(|rows| Blp::fit(rows).p_value.unwrap_or(-1.0));
        prop_assert!((p - other_p).abs() < 1e-8);
    }

    #[test]
    fn subgroups_and_bins_hold_every_row_once(rows in samples()) {
        let found = subgroups_of(&rows);
        prop_assert!(found.is_empty() || found.iter().map(|group| group.n).sum::<usize>() == rows.row_count());
        prop_assert!(found.windows(2).all(|pair| pair[0].to < pair[1].from && pair[0].estimate < pair[1].estimate));
        prop_assert_eq!(bins(&rows, ANY).iter().map(|bin| bin.n).sum::<usize>(), rows.row_count());
        prop_assert!(calibration_error(&rows).is_finite());
    }
}
