//! Folds, tuning, cross-fitting and the `auto` learner.

use postcal::learn::stack::convex_weights;
use postcal::learn::{CrossFit, Fitted, Fitting, Goal, LearnError, Learner, Model, Piece, Preset};
use postcal::numeric::math::expit;
use postcal::numeric::random::Seed;
use postcal::numeric::regression::Family;
use postcal::numeric::summary::{extent, mean, mean_squared_difference};
use postcal::sample::{Arms, Covariates, ModelColumn, Observed, Response, Sampling, folds};
use postcal::simulate::simple;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use std::rc::Rc;

const LEARNERS: [Learner; 6] =
    [Learner::Auto, Learner::Logistic, Learner::Lasso, Learner::Ridge, Learner::Forest, Learner::Boosting];

fn seed() -> Seed {
    Seed::from_text("fitting")
}

fn once(learner: Learner) -> Fitting {
    Fitting { repeats: Some(1), ..Fitting::new(learner, seed()) }
}

fn fit(observed: &Observed, model: impl Fn(&Observed) -> Model, fitting: &Fitting) -> Fitted {
    CrossFit::new(model(observed), fitting).unwrap().fit_all()
}

fn propensity(observed: &Observed) -> Model {
    Model::new(observed, Goal::Arm)
}

fn change_outcomes(observed: &mut Observed, change: impl FnMut((usize, &f64)) -> f64) {
    observed.response = Response::complete(observed.response.values.iter().enumerate().map(change).collect());
}

fn simple_sample(row_count: usize) -> Observed {
    Observed::clone(&simple::generate(row_count, seed()).0.observed)
}

/// Normal covariates and a normal outcome, with the first `treated` rows treated. Nothing predicts anything.
fn noise(row_count: usize, column_count: usize, treated: usize, seed: Seed) -> Observed {
    let mut stream = seed.stream("noise");
    let columns =
        (0..column_count).map(|j| ModelColumn::new(format!("x{j}"), stream.normals(row_count, 1.0))).collect();
    let treatment: Vec<f64> = (0..row_count).map(|row| f64::from(row < treated)).collect();
    Observed::simple(&treatment, stream.normals(row_count, 1.0), Covariates::of_numbers(columns))
}

fn own_arm(observed: &Observed, fitted: &Fitted) -> Vec<f64> {
    observed.arms.own(&fitted.predictions)
}

#[test]
fn in_sample_logistic_regression_gives_each_group_its_treated_share() {
    let mut observed = noise(40, 0, 0, seed());
    observed.arms = Arms::two(&(0..40).map(|row| f64::from(!(5..28).contains(&row))).collect::<Vec<_>>());
    observed.covariates.columns.push(ModelColumn::new("group", (0..40).map(|row| f64::from(row >= 20)).collect()));
    let scores = &fit(&observed, propensity, &Fitting { folds: Some(1), ..once(Learner::Logistic) }).predictions[0];
    assert!((scores[0] - 5.0 / 20.0).abs() < 1e-9 && (scores[39] - 12.0 / 20.0).abs() < 1e-9);
}

#[test]
fn a_row_never_informs_its_own_prediction() {
    let observed = simple_sample(300);
    let mut changed = observed.clone();
    change_outcomes(&mut changed, |(row, y)| if row == 17 { y + 50.0 } else { *y });
    // The weights of `auto` come from all rows. The tolerance is that of the penalised paths.
    for learner in &LEARNERS[1..] {
        let [before, after] =
            [&observed, &changed].map(|sample| own_arm(sample, &fit(sample, Model::outcome, &once(*learner))));
        let moved = before.iter().zip(&after).filter(|(x, y)| (*x - *y).abs() > 0.01).count();
        assert!(
            (before[17] - after[17]).abs() < 0.01 && moved > 20,
            "{learner:?}: {} {} {moved}",
            before[17],
            after[17]
        );
    }
}

#[test]
fn every_learner_comes_near_the_true_propensity() {
    let (sample, _) = simple::generate(2000, seed());
    let truth = sample.truth.propensity.unwrap();
    let constant = mean_squared_difference(&truth, &vec![mean(&truth); 2000]);
    for learner in LEARNERS {
        let scores = &fit(&sample.observed, propensity, &once(learner)).predictions[0];
        // The noise in the log odds, which no covariate shows, is about a third of their variance.
        assert!(mean_squared_difference(scores, &truth) < 0.55 * constant, "{learner:?}");
    }
}

#[test]
fn pieces_survive_the_journey_to_a_worker_in_any_order() {
    let new = || CrossFit::new(Model::outcome(&simple_sample(200)), &once(Learner::Auto)).unwrap();
    let send = |index| postcard::from_bytes(&postcard::to_allocvec(&new().fit_piece(index)).unwrap()).unwrap();
    let mut pieces: Vec<Piece> = (0..new().piece_count()).rev().map(send).collect();
    pieces.reverse();
    assert_eq!(new().combine(&pieces), new().fit_all());
}

#[test]
fn a_list_is_tuned_and_one_value_is_not() {
    let observed = simple_sample(1000);
    let with_trees = |trees: &[usize]| {
        let fitting =
            Fitting { trees: trees.to_vec(), depth: vec![2], learning_rate: vec![0.1], ..once(Learner::Boosting) };
        fit(&observed, propensity, &fitting)
    };
    let (tuned, fixed) = (with_trees(&[30, 1, 600]), with_trees(&[30]));
    let chosen: Vec<_> = tuned.tuning.iter().map(|trial| (trial.setting.trees, trial.chosen)).collect();
    assert_eq!(chosen, [(Some(1), 0.0), (Some(30), 1.0), (Some(600), 0.0)]);
    assert!((tuned.tuning[0].loss - 0.25).abs() < 0.01, "one small tree is nearly a coin toss");
    assert!(fixed.tuning.is_empty());
    assert_eq!(tuned.predictions, fixed.predictions);
}

#[test]
fn the_papers_preset_has_its_grids_and_folds() {
    let observed = Rc::new(simple_sample(60));
    for (learner, settings) in [(Learner::Forest, 3 * 5), (Learner::Boosting, 4 * 3 * 5)] {
        let fitting = Fitting { preset: Preset::PaperSimple, ..Fitting::new(learner, seed()) };
        let cross_fit = CrossFit::new(propensity(&observed), &fitting).unwrap();
        assert_eq!((cross_fit.folds(), cross_fit.fit_all().tuning.len()), (10, settings));
    }
}

#[test]
fn copies_of_a_row_stay_in_one_fold() {
    let origins: Vec<u32> = (0..600).map(|row| row % 150).collect();
    let original = noise(150, 5, 70, seed());
    let brier = |sampling| {
        let copies = original.take(&origins, sampling);
        let fitted = fit(&copies, propensity, &once(Learner::Forest));
        let inner = fitted.tuning.iter().map(|trial| trial.loss).fold(1.0, f64::min);
        (mean_squared_difference(&fitted.predictions[0], copies.arms.indicator(1)), inner)
    };
    let (leaky, honest) = (brier(Sampling::independent(600)), brier(original.sampling.take_copies(&origins)));
    assert!(leaky.0 < 0.2 && leaky.1 < 0.21, "a forest recognises copies: {leaky:?}");
    assert!(honest.0 > 0.23 && honest.1 > 0.23, "noise cannot be predicted: {honest:?}");
}

#[test]
fn auto_recovers_steps_powers_and_products() {
    let mut observed = noise(1500, 8, 600, seed());
    let x = observed.covariates.slices();
    let means = [0.0, 1.0].map(|arm| {
        let at = |row: usize| {
            let step = f64::from(x[0][row] > 0.5);
            4.0 * step + x[1][row] * x[1][row] + 2.0 * step * x[2][row] + arm * (1.0 + 2.0 * x[3][row].max(0.0))
        };
        (0..1500).map(at).collect::<Vec<f64>>()
    });
    let own = observed.arms.own(&means);
    change_outcomes(&mut observed, |(row, y)| y + own[row]);
    let fitted = fit(&observed, Model::outcome, &once(Learner::Auto));
    for (predictions, truth) in fitted.predictions.iter().zip(&means) {
        let error = mean_squared_difference(predictions, truth);
        assert!(error < 0.15, "{error}, where the noise has variance 1 and the signal about 7");
    }
}

/// The trees of so long a sample grow on a copy of their rows, and predict the others afterwards.
#[test]
fn auto_finds_a_jump_in_a_long_sample() {
    let mut observed = noise(70_001, 2, 0, seed());
    let jump = |&x: &f64| if x > 0.5 { 0.8 } else { 0.2 };
    let chances: Vec<f64> = observed.covariates.columns[1].values.iter().map(jump).collect();
    observed.arms = Arms::two(&seed().stream("coins").bernoullis(&chances));
    let fitted = fit(&observed, propensity, &Fitting { folds: Some(2), ..once(Learner::Auto) });
    assert!(mean_squared_difference(&fitted.predictions[0], &chances) < 0.001);
}

#[test]
fn auto_finds_nothing_in_noise() {
    for (rows, columns, treated) in [(20, 3, 10), (200, 5, 100), (100, 300, 40), (2000, 5, 12)] {
        let observed = noise(rows, columns, treated, seed());
        let scores = &fit(&observed, propensity, &once(Learner::Auto)).predictions[0];
        let share = treated as f64 / rows as f64;
        assert!(mean_squared_difference(scores, &vec![share; rows]) < 0.1 * share * (1.0 - share), "{rows} rows");
        let outcomes = own_arm(&observed, &fit(&observed, Model::outcome, &once(Learner::Auto)));
        assert!(mean_squared_difference(&outcomes, &vec![0.0; rows]) < 0.3, "{rows} rows");
    }
}

#[test]
fn auto_predicts_chances_for_a_binary_outcome() {
    let mut observed = noise(1000, 3, 500, seed());
    let chances: Vec<f64> = (0..1000)
        .map(|row| expit(observed.covariates.columns[0].values[row] + observed.arms.indicator(1)[row]))
        .collect();
    let mut coins = seed().stream("coins");
    change_outcomes(&mut observed, |(row, _)| coins.bernoulli(chances[row]));
    let fitted = fit(&observed, Model::outcome, &once(Learner::Auto));
    assert!(mean_squared_difference(&own_arm(&observed, &fitted), &chances) < 0.004);
}

#[test]
fn auto_recovers_a_smooth_chance() {
    let mut observed = noise(1500, 6, 0, seed());
    let x = observed.covariates.slices();
    let chances: Vec<f64> = (0..1500).map(|row| expit(x[0][row] * x[1][row] - 0.4 * x[2][row] * x[2][row])).collect();
    observed.arms = Arms::two(&seed().stream("coins").bernoullis(&chances));
    let error = mean_squared_difference(&fit(&observed, propensity, &once(Learner::Auto)).predictions[0], &chances);
    assert!(error < 0.004, "{error}");
}

#[test]
fn an_in_sample_forest_learns_its_own_noise() {
    let observed = noise(400, 5, 200, seed());
    let brier = |folds| {
        let fitting = Fitting { folds: Some(folds), may_overfit: true, depth: vec![12], ..once(Learner::Forest) };
        mean_squared_difference(&fit(&observed, propensity, &fitting).predictions[0], observed.arms.indicator(1))
    };
    assert!(brier(1) < 0.2 && brier(5) > 0.24, "a fair coin has 0.25");
}

#[test]
fn the_effect_model_follows_its_pseudo_outcomes() {
    let observed = noise(800, 3, 400, seed());
    let effects: Vec<f64> = observed.covariates.columns[1].values.iter().map(|x| 3.0 + x).collect();
    let readings: Rc<Vec<f64>> =
        Rc::new(effects.iter().zip(observed.response.values.iter()).map(|(effect, noise)| effect + noise).collect());
    let fitted = fit(
        &observed,
        |observed| Model::new(observed, Goal::Mean(Family::Continuous, readings.clone())),
        &once(Learner::Auto),
    );
    assert!(mean_squared_difference(&fitted.predictions[0], &effects) < 0.03);
}

#[test]
fn auto_follows_a_shift_and_scale_of_the_outcome() {
    let observed = simple_sample(400);
    let mut moved = observed.clone();
    change_outcomes(&mut moved, |(_, y)| 1e6 - 250.0 * y);
    let [plain, scaled] = [&observed, &moved].map(|sample| fit(sample, Model::outcome, &once(Learner::Auto)));
    for (y, z) in plain.predictions.concat().iter().zip(scaled.predictions.concat()) {
        assert!((y - (1e6 - z) / 250.0).abs() < 1e-6);
    }
}

#[test]
fn what_cannot_be_fitted_is_refused() {
    let refusal = |observed, fitting| CrossFit::new(propensity(&observed), &fitting).err();
    let (sample, forest) = (noise(30, 2, 15, seed()), once(Learner::Forest));
    assert_eq!(refusal(noise(30, 0, 15, seed()), forest.clone()), Some(LearnError::NoCovariates));
    assert_eq!(
        refusal(noise(30, 2, 1, seed()), forest.clone()),
        Some(LearnError::SmallArm { arm: "treated rows".into(), count: 1 })
    );
    assert_eq!(refusal(sample.clone(), Fitting { folds: Some(1), ..forest.clone() }), Some(LearnError::InSample));
    assert_eq!(refusal(sample, Fitting { folds: Some(31), ..forest }), Some(LearnError::Folds { folds: 31, most: 30 }));
}

#[test]
fn independent_errors_are_weighted_by_their_inverse_variances() {
    let weights = convex_weights(&[vec![1.0, 0.0, 0.0], vec![0.0, 2.0, 0.0], vec![3.0, 3.0, 3.0]]);
    assert!((weights[0] - 0.8).abs() < 1e-9 && (weights[1] - 0.2).abs() < 1e-9 && weights[2] == 0.0, "{weights:?}");
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 60, rng_seed: RngSeed::Fixed(3), failure_persistence: None, ..Default::default() })]

    #[test]
    fn folds_are_even_within_each_arm(arms in prop::collection::vec(any::<bool>(), 1..200), count in 1usize..12) {
        let folds = folds::assign(&arms.iter().map(|&a| u8::from(a)).collect::<Vec<_>>(), count, seed());
        for counted in [[true, false], [false, true], [true, true]] {
            let mut sizes = vec![0.0; count];
            folds.iter().zip(&arms).for_each(|(&fold, &a)| sizes[usize::from(fold)] += f64::from(counted[usize::from(a)]));
            let (least, most) = extent(&sizes);
            prop_assert!(most - least <= 1.0);
        }
    }

    #[test]
    fn awkward_samples_get_finite_predictions(
        arms in [2usize..25, 2usize..25], columns in 1usize..12, coarseness in 0usize..3, outcomes in 0usize..4, key in 0usize..1000,
    ) {
        let mut observed = noise(arms[0] + arms[1], columns, arms[1], seed().child("case", key));
        for column in &mut observed.covariates.columns {
            let coarse = |x: &f64| [*x * 1e9, x.round(), f64::from(*x > 1.5)][coarseness];
            *column = ModelColumn::new("x", column.values.iter().map(coarse).collect());
        }
        change_outcomes(&mut observed, |(_, y)| [*y, f64::from(*y > 1.0), 7.0, *y * 1e-200][outcomes]);
        for learner in LEARNERS {
            let scores = fit(&observed, propensity, &once(learner));
            let margin = if learner == Learner::Auto { 1e-4 } else { 0.0 };
            prop_assert!(scores.predictions[0].iter().all(|p| (margin..=1.0 - margin).contains(p)), "{learner:?}");
            prop_assert!(learner != Learner::Auto || (scores.members.iter().map(|member| member.1).sum::<f64>() - 1.0).abs() < 1e-9);
            prop_assert!(fit(&observed, Model::outcome, &once(learner)).predictions.concat().iter().all(|y| y.is_finite()), "{learner:?}");
        }
    }
}
