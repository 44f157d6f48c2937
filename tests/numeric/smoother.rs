//! The pooled smoother against lowess fitted at every row.

use crate::support::*;
use postcal::calibrate::propensity::{Scores, Target};
use postcal::diagnose::scoring;
use postcal::numeric::math::expit;
use postcal::numeric::random::{Seed, Stream};
use postcal::numeric::summary::sorted;
use postcal::sample::Sampling;

fn ici(scores: Vec<f64>, values: &[f64]) -> f64 {
    scoring::ici(&Scores::new(scores), Target { values, sampling: &Sampling::independent(values.len()) })
}

/// Straight from the definition. The command-line cases tie the same definition to statsmodels.
fn exact_ici(x: &[f64], y: &[f64]) -> f64 {
    let (window, mut start) = (2 * x.len() / 3, 0);
    let distance = |tie: &[f64]| {
        let at = tie[0];
        while start + window < x.len() && at - x[start] > x[start + window] - at {
            start += 1;
        }
        let radius = (at - x[start]).max(x[start + window - 1] - at).max(f64::MIN_POSITIVE);
        let inside = x.partition_point(|x| x - at <= -radius)..x.partition_point(|x| x - at < radius);
        let [mut w, mut wu, mut wuu, mut wy, mut wuy] = [0.0; 5];
        for (x, y) in x[inside.clone()].iter().zip(&y[inside]) {
            let u = (x - at) / radius;
            let root = 1.0 - (u * u * u).abs();
            let weight = root * root * root;
            (w, wu, wuu) = (w + weight, wu + weight * u, wuu + weight * u * u);
            (wy, wuy) = (wy + weight * y, wuy + weight * u * y);
        }
        let fitted = if wuu > 0.0 { (wuu * wy - wu * wuy) / (w * wuu - wu * wu) } else { wy / w };
        tie.len() as f64 * (fitted - at).abs()
    };
    x.chunk_by(|left, right| left == right).map(distance).sum::<f64>() / x.len() as f64
}

type Shape = (&'static str, fn(&mut Stream) -> f64);

const SHAPES: [Shape; 12] = [
    ("even", |draw| draw.uniform()),
    ("bell", |draw| expit(draw.normal())),
    ("overconfident", |draw| expit(4.0 * draw.normal())),
    ("saturated", |draw| expit(30.0 * draw.normal())),
    ("rare", |draw| expit(1.5 * draw.normal() - 4.5)),
    ("narrow", |draw| 0.5 + 1e-7 * draw.normal()),
    ("five values", |draw| 0.1 + 0.2 * draw.below(5) as f64),
    ("hundredths", |draw| (100.0 * expit(draw.normal())).round() / 100.0),
    ("mostly one value", |draw| if draw.uniform() < 0.66 { 0.3 } else { draw.uniform() }),
    ("two clusters", |draw| 0.2 + 0.6 * draw.bernoulli(0.35) + 0.002 * draw.normal()),
    ("three clusters", |draw| 0.2 + 0.3 * draw.below(3) as f64 + 0.01 * draw.normal()),
    ("outliers", |draw| if draw.uniform() < 0.01 { draw.uniform() } else { 0.1 + 0.001 * draw.normal() }),
];

#[test]
fn ici_is_within_a_ten_thousandth() {
    let mut misses = Vec::new();
    for (row_count, samples) in [(20, 20), (100, 10), (260, 10), (600, 6), (3000, 2), (20_000, 1)] {
        for (name, shape) in &SHAPES[..if row_count > 3000 { 3 } else { SHAPES.len() }] {
            for sample in 0..samples {
                let mut stream = Seed::from_text(name).child("sample", sample).stream("rows");
                let scores = sorted((0..row_count).map(|_| shape(&mut stream)).collect());
                let chance = |p: f64| if sample % 2 == 0 { p } else { 0.2 + 0.6 * p * p };
                let treatment: Vec<f64> = scores.iter().map(|&p| stream.bernoulli(chance(p))).collect();
                let error = (exact_ici(&scores, &treatment) - ici(scores, &treatment)).abs();
                misses.extend((error.is_nan() || error > 1e-4).then_some((name, row_count, sample, error)));
            }
        }
    }
    assert_eq!(misses, []);
}

#[test]
fn a_constant_score_is_compared_with_the_treated_share() {
    assert_near(ici(vec![0.9; 4], &[1.0, 0.0, 0.0, 0.0]), 0.65, 1e-15, "ICI");
}
