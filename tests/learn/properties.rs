use crate::{FAMILIES, Sample, assert_close, seeded};
use postcal::learn::boosting::{Booster, Settings};
use postcal::learn::features::Task;
use postcal::learn::forest;
use postcal::learn::penalized::{DEFAULT_TOLERANCE, Path, Penalty};
use postcal::numeric::regression::{self, Family};
use postcal::numeric::summary::mean;
use postcal::numeric::vector::gather;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

/// The predictions of boosting, the forest, the lasso, ridge and the unpenalised fit.
fn every_learner(task: Task) -> Vec<Vec<f64>> {
    let mut booster = Booster::new(task, Settings { min_leaf: 5, ..Settings::default() }, None);
    booster.grow(10);
    let mut all = vec![booster.predictions(), forest::predict(task, &[5], &[3], 10, seeded(0)).remove(0)];
    for penalty in [Penalty::Lasso, Penalty::Ridge] {
        let mut path = Path::new(task, penalty, DEFAULT_TOLERANCE);
        let models: Vec<_> = path.lambdas(6).into_iter().map(|lambda| path.fit(lambda)).collect();
        all.push(path.predictions(&models[5]));
    }
    let columns = task.features.columns();
    let mut values =
        regression::fit(task.family, &columns, task.target, Some(task.train)).values(&columns, task.target.len());
    task.family.unlink_all(&mut values);
    all.push(gather(&values, task.test));
    all
}

fn family() -> impl Strategy<Value = Family> {
    prop::sample::select(&FAMILIES[..])
}

fn scale() -> impl Strategy<Value = f64> {
    prop::sample::select(&[1e-200, 1e-30, 0.001, 7.0, 1e30, 1e200][..])
}

fn config() -> ProptestConfig {
    ProptestConfig { cases: 100, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() }
}

fn seed() -> impl Strategy<Value = usize> {
    0_usize..999
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn any_shape_gives_predictions(count in 1_usize..60, width in 0_usize..80, family in family(), seed in seed()) {
        let sample = Sample::mixed(count, width, family, seed).split();
        for predictions in every_learner(sample.task()) {
            prop_assert_eq!(predictions.len(), sample.test.len());
            let range = if family == Family::Binary { 0.0..=1.0 } else { f64::MIN..=f64::MAX };
            prop_assert!(predictions.iter().all(|value| range.contains(value)), "{predictions:?}");
        }
    }

    #[test]
    fn held_out_targets_are_never_read(family in family(), seed in seed()) {
        let mut sample = Sample::mixed(90, 8, family, seed).split();
        let before = every_learner(sample.task());
        sample.test.iter().for_each(|&row| sample.target[row as usize] = f64::NAN);
        prop_assert_eq!(every_learner(sample.task()), before);
    }

    #[test]
    fn the_units_of_columns_do_not_matter(family in family(), scale in scale(), shift in -1e6..1e6, seed in seed()) {
        let sample = Sample::mixed(300, 8, family, seed).split();
        let convert = |column: &[f64]| column.iter().map(|x| (x + shift) * scale).collect();
        let columns = sample.features.columns().into_iter().map(convert).collect();
        let moved = Sample::new(columns, family, sample.target.clone()).split();
        for (actual, expected) in every_learner(moved.task()).iter().zip(every_learner(sample.task())) {
            assert_close(actual, &expected, 1e-6);
        }
    }

    #[test]
    fn predictions_follow_the_units_of_the_target(scale in scale(), shift in -1e6..1e6, seed in seed()) {
        let mut sample = Sample::mixed(300, 4, Family::Continuous, seed).split();
        let before = every_learner(sample.task());
        sample.target.iter_mut().for_each(|y| *y = (*y + shift) * scale);
        for (moved, expected) in every_learner(sample.task()).iter().zip(before) {
            assert_close(&moved.iter().map(|value| value / scale - shift).collect::<Vec<_>>(), &expected, 1e-5);
        }
    }
}

#[test]
fn with_nothing_to_learn_the_prediction_is_the_mean() {
    for family in FAMILIES {
        let constant = |value: f64| Sample { target: vec![value; 400], ..Sample::mixed(400, 8, family, 1) };
        for (sample, tolerance) in
            [(Sample::mixed(400, 0, family, 1), 0.05), (constant(0.0), 1e-9), (constant(1.0), 1e-9)]
        {
            for predictions in every_learner(sample.task()) {
                assert_close(&predictions, &[mean(&sample.target); 400], tolerance);
            }
        }
    }
}
