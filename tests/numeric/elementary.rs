//! The elementary functions, ranking and isotonic regression, against their definitions.

use crate::support::*;
use postcal::numeric::math::{expit, expit_all, ln_lanes};
use postcal::numeric::rank::Ranking;
use postcal::numeric::{isotonic, summary};
use proptest::prelude::*;

#[test]
fn expit_is_exact_to_a_few_last_places() {
    let mut values: Vec<f64> = (-70_000..=70_000).map(|step| f64::from(step) * 0.010_03).collect();
    let singly: Vec<f64> = values.iter().map(|&x| expit(x)).collect();
    for (&x, &found) in values.iter().zip(&singly) {
        let right = 1.0 / (1.0 + libm::exp(-x));
        assert_near(found, right, 4.0 * f64::EPSILON * right, x);
    }
    expit_all(&mut values);
    assert!(values == singly && values.is_sorted());
    assert!(expit(f64::NEG_INFINITY) < 1e-300 && expit(f64::INFINITY) == 1.0 && expit(0.0) == 0.5);
}

#[test]
fn the_logarithm_in_lanes_is_exact_to_a_few_last_places() {
    let wide = (-70_000..=70_000).map(|step| libm::exp(f64::from(step) * 0.010_03));
    let near_one = (-1000..=1000).map(|step| 1.0 + f64::from(step) * 1e-13);
    for x in wide.chain(near_one).chain([f64::MAX, 5e-324]) {
        let (found, right) = (ln_lanes([x, 2.0].into()).to_array()[0], libm::log(x));
        assert_near(found, right, 2.0 * f64::EPSILON * right.abs(), x);
    }
    assert_eq!(ln_lanes([0.0, f64::INFINITY].into()).to_array(), [f64::NEG_INFINITY, f64::INFINITY]);
}

/// Values that tie, differ only in their last bits, and lie near each other or anywhere.
fn awkward_values() -> impl Strategy<Value = Vec<f64>> {
    let close = (0..40_u64).prop_map(|step| f64::from_bits(0.3_f64.to_bits() + step));
    let tied = prop_oneof![Just(0.0), Just(-0.0), close.clone(), close.prop_map(|x| -x)];
    let spread_over = |others: BoxedStrategy<f64>| proptest::collection::vec(prop_oneof![tied.clone(), others], 0..600);
    prop_oneof![spread_over(proptest::num::f64::NORMAL.boxed()), spread_over((-2.0..1.0).boxed())]
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn ranking_is_a_stable_sort(values in awkward_values()) {
        let mut rows: Vec<usize> = (0..values.len()).collect();
        rows.sort_by(|&left, &right| values[left].partial_cmp(&values[right]).unwrap());
        let ranking = Ranking::of(&values);
        prop_assert_eq!((0..values.len()).map(|rank| ranking.row(rank)).collect::<Vec<_>>(), rows);
        prop_assert_eq!(&ranking.restore(ranking.arrange(&values).into()), &values);
        let negated: Vec<f64> = values.iter().map(|x| -x).collect();
        prop_assert!(ranking.reused_for(&negated).arrange(&negated).is_sorted());
    }

    /// The fit at a point is the greatest, over starts at or below it, of the least mean over ends at or above it.
    #[test]
    fn isotonic_follows_the_min_max_formula(mut points in proptest::collection::vec((0..12, -5.0..5.0), 1..40)) {
        points.sort_by_key(|point| point.0);
        let (x, y): (Vec<f64>, Vec<f64>) = points.iter().map(|&(x, y)| (f64::from(x), y)).unzip();
        let steps = isotonic::fit(&x, &y, &vec![1.0; x.len()]);
        let mean = |from, to| {
            summary::mean(&points.iter().filter(|point| (from..=to).contains(&point.0)).map(|point| point.1).collect::<Vec<_>>())
        };
        for &(at, _) in &points {
            let least = |from| (at..12).map(|to| mean(from, to)).fold(f64::INFINITY, f64::min);
            let right = (0..=at).map(least).fold(f64::NEG_INFINITY, f64::max);
            assert_near(isotonic::value_at(&steps, f64::from(at)), right, 1e-12, at);
        }
    }
}
