//! Unpenalised logistic regression of several classes, by Newton's method.

use super::column::padded;
use super::design::Design;
use super::{Linear, information};
use crate::numeric::math::{exp, ln};
use crate::numeric::vector::{add_scaled, dot, map_lanes};

const MAX_STEPS: usize = 50;
const MAX_HALVINGS: usize = 30;
/// The Newton decrement per row at which it stops.
const CONVERGED: f64 = 1e-13;

/// Each class's chance in each row, from its log odds against the first class.
pub fn chances(mut log_odds: Vec<Vec<f64>>) -> Vec<Vec<f64>> {
    log_odds.insert(0, vec![0.0; log_odds[0].len()]);
    for row in 0..log_odds[0].len() {
        let largest = log_odds.iter().map(|class| class[row]).fold(0.0, f64::max);
        log_odds.iter_mut().for_each(|class| class[row] = exp((class[row] - largest).max(-700.0)));
        let total: f64 = log_odds.iter().map(|class| class[row]).sum();
        log_odds.iter_mut().for_each(|class| class[row] /= total);
    }
    log_odds
}

/// The log odds of every class but the first. `classes` has a 0/1 column for each, over the design's rows.
pub(crate) fn fit(design: &Design, classes: &[Vec<f64>]) -> Vec<Linear> {
    let (rows, width) = (design.row_count, design.width());
    let weights = &design.row_weights.as_ref().unwrap_or(&design.columns[0].values)[..rows];
    let evaluate = |coefficients: &[f64]| {
        let log_odds = coefficients.chunks(width).map(|own| {
            let mut values = padded(vec![0.0; rows], 0.0);
            design.add_combination(&mut values, own);
            values.truncate(rows);
            values
        });
        let chances = chances(log_odds.collect());
        let own = |row: usize| classes.iter().zip(&chances).map(|(y, p)| y[row] * p[row]).sum::<f64>();
        (-(0..rows).map(|row| weights[row] * ln(own(row))).sum::<f64>(), chances)
    };
    let mut coefficients = vec![0.0; width * (classes.len() - 1)];
    let (mut loss, mut fitted) = evaluate(&coefficients);
    for _ in 0..MAX_STEPS {
        let mut gradient = Vec::new();
        for (y, p) in classes.iter().zip(&fitted).skip(1) {
            let residuals = padded(map_lanes([y, p, weights], |[y, p, w]| w * (y - p)), 0.0);
            gradient.extend(design.columns.iter().map(|column| column.dot(&residuals)));
        }
        let others: Vec<&[f64]> = fitted[1..].iter().map(Vec::as_slice).collect();
        let step = information::factor(design, &others, weights).solve(&gradient);
        let attempt = |halvings: usize| {
            let mut goal = coefficients.clone();
            add_scaled(&mut goal, 1.0 / f64::from(1 << halvings), &step);
            Some((evaluate(&goal), goal)).filter(|((after, _), _)| *after <= loss * (1.0 + 1e-12))
        };
        let Some(better) = (0..MAX_HALVINGS).find_map(attempt) else { break };
        ((loss, fitted), coefficients) = better;
        if dot(&step, &gradient) <= CONVERGED * rows as f64 {
            break;
        }
    }
    coefficients.chunks(width).map(|own| design.linear(own)).collect()
}
