use crate::{FAMILIES, Sample, assert_close, seeded};
use postcal::learn::boosting::{Booster, Settings};
use postcal::learn::features::Task;
use postcal::learn::forest;
use postcal::numeric::regression::Family;
use postcal::numeric::summary::{mean, mean_squared_difference};
use postcal::numeric::vector::gather;

fn boosted(task: Task, settings: Settings, trees: usize) -> Vec<f64> {
    let mut booster = Booster::new(task, settings, None);
    booster.grow(trees);
    booster.predictions()
}

const STUMP: Settings = Settings { depth: 1, learning_rate: 1.0, min_leaf: 1, l2: 0.0 };

/// LightGBM 4.7.0: `train(dict(objective=..., max_depth=3, num_leaves=8, min_data_in_leaf=0, lambda_l2=1,
/// min_data_in_bin=1), Dataset(x, y), 10).predict(x[:6])`.
#[test]
fn boosting_agrees_with_lightgbm() {
    let expected = [
        [3.648508, 8.830328, 4.428981, 7.057085, 7.936387, 2.327374],
        [0.2847, 0.788769, 0.198588, 0.668971, 0.788769, 0.193781],
    ];
    for (family, expected) in FAMILIES.into_iter().zip(expected) {
        let settings = Settings { min_leaf: 0, l2: 1.0, ..Settings::default() };
        assert_close(&boosted(Sample::patterned(200, family).task(), settings, 10)[..6], &expected, 1e-5);
    }
}

#[test]
fn boosting_in_stages_changes_no_bit() {
    for family in FAMILIES {
        let sample = Sample::mixed(501, 12, family, 1).split();
        let settings = Settings { depth: 4, ..Settings::default() };
        let mut booster = Booster::new(sample.task(), settings, None);
        [7, 0, 13].into_iter().for_each(|trees| booster.grow(trees));
        assert_eq!(booster.predictions(), boosted(sample.task(), settings, 20));
        assert_ne!(booster.predictions(), boosted(sample.task(), Settings::default(), 20));
    }
}

#[test]
fn boosting_fits_what_an_offset_leaves() {
    let step: Vec<f64> = (0..50).map(|row| f64::from(row >= 20)).collect();
    let offset = seeded(2).stream("offset").normals(50, 10.0);
    let target = step.iter().zip(&offset).map(|(x, start)| start + 3.0 * x).collect();
    let sample = Sample::new(vec![step], Family::Continuous, target);
    let mut booster = Booster::new(sample.task(), STUMP, Some(&offset));
    booster.grow(1);
    assert_close(&booster.predictions(), &sample.target, 1e-6);
}

#[test]
fn a_leaf_holds_at_least_min_leaf_rows() {
    let target = (0..100).map(|row| f64::from(row >= 97)).collect();
    let sample = Sample::new(vec![(0..100).map(f64::from).collect()], Family::Continuous, target);
    let fitted = boosted(sample.task(), Settings { min_leaf: 10, ..STUMP }, 1);
    assert_close(&fitted[88..92], &[0.0, 0.0, 0.3, 0.3], 1e-6);
}

/// The histogram of 70 such columns is filled in three parts, and the commonest value lies between the two steps.
#[test]
fn a_step_is_found_in_any_column_on_either_side_of_its_commonest_value() {
    let mut stream = seeded(3).stream("columns");
    let mut draw = || if stream.uniform() < 0.3 { 100.0 } else { stream.below(250) as f64 };
    let columns: Vec<Vec<f64>> = (0..70).map(|_| (0..2000).map(|_| draw()).collect()).collect();
    for (column, edge) in [(0, 40.0), (32, 99.0), (33, 100.0), (69, 180.0)] {
        let target = columns[column].iter().map(|&x| f64::from(x > edge)).collect();
        let sample = Sample::new(columns.clone(), Family::Continuous, target);
        assert_close(&boosted(sample.task(), STUMP, 1), &sample.target, 1e-5);
    }
}

#[test]
fn a_heavy_tie_leaves_the_other_values_their_bins() {
    let column: Vec<f64> = (0..5000).map(|row| if row < 4000 { 0.0 } else { f64::from(row) }).collect();
    let target = column.iter().map(|&x| f64::from(x > 4500.0)).collect();
    let sample = Sample::new(vec![column], Family::Continuous, target);
    // The 1,000 values beside the zeros share 255 bins, so the cut misses the step by at most 2 rows.
    assert!(mean_squared_difference(&boosted(sample.task(), STUMP, 1), &sample.target) <= 2.0 / 5000.0);
}

#[test]
fn boosting_stays_calm_on_a_rare_class() {
    let mut sample = Sample::mixed(8000, 6, Family::Binary, 4).split();
    sample.target = (0..8000).map(|row| f64::from(row % 401 == 0)).collect();
    let fitted = boosted(sample.task(), Settings::default(), 100);
    assert!(mean(&fitted) < 0.005);
    assert!(mean_squared_difference(&fitted, &gather(&sample.target, &sample.test)) < 0.003);
}

#[test]
fn one_forest_holds_the_smaller_ones_whichever_rows_it_predicts() {
    for family in FAMILIES {
        let sample = Sample::mixed(400, 12, family, 5).split();
        let (counts, depths) = ([8, 3], [2, 30, 5]);
        let all = forest::predict(sample.task(), &counts, &depths, 2, seeded(0));
        let few = Task { test: &sample.test[..5], ..sample.task() };
        for (index, predictions) in all.iter().enumerate() {
            let alone = forest::predict(few, &[counts[index % 2]], &[depths[index / 2]], 2, seeded(0));
            assert_eq!(alone[0], predictions[..5]);
        }
    }
}

#[test]
fn a_forest_learns_an_interaction_and_cuts_midway() {
    let columns: Vec<Vec<f64>> = [1, 9].map(|run| (0..810).map(|row| f64::from(row / run % 9)).collect()).into();
    let target: Vec<f64> = (0..810).map(|row| f64::from(columns[0][row] > 4.0 && columns[1][row] > 2.0)).collect();
    for family in FAMILIES {
        let mut sample = Sample::new(columns.clone(), family, target.clone());
        sample.train.retain(|row| ![4, 5].contains(&(row % 9)));
        assert_close(&forest::predict(sample.task(), &[20], &[30], 1, seeded(0))[0], &target, 1e-5);
    }
}

/// Alternate rows come from different ranges, which evenly spaced rows would not show.
#[test]
fn a_long_column_gets_bins_of_about_equal_size() {
    let mut stream = seeded(7).stream("column");
    let column: Vec<f64> = (0..32_768).map(|row| f64::from(row % 2) + stream.uniform()).collect();
    for edge in [0.3, 1.7] {
        let target = column.iter().map(|&x| f64::from(x > edge)).collect();
        let sample = Sample::new(vec![column.clone()], Family::Continuous, target);
        assert!(mean_squared_difference(&boosted(sample.task(), STUMP, 1), &sample.target) < 1.0 / 256.0);
    }
}
