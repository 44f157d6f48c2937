//! What is to be balanced: some columns and their steps at quantiles. The steps are never written out as columns.

use crate::numeric::summary::{extent, mean, sorted};
use crate::numeric::vector::{dot, sum, sum_lanes};
use std::rc::Rc;

/// Ridge penalties on standardised terms, in rows. A step's is heavier, since there are many and each matters less.
const LINE_RIDGE: f64 = 3.0;
const STEP_RIDGE: f64 = 200.0;
/// The most bins of a column, and the rows of the smaller class that each needs.
const MOST_BINS: usize = 10;
const ROWS_PER_BIN: usize = 3;
/// About as many rows as this, or all of them, place the steps.
const QUANTILE_ROWS: usize = 20_000;

struct Line {
    values: Rc<Vec<f64>>,
    centre: f64,
    /// 1 over the standard deviation.
    scale: f64,
}

struct Stairs {
    /// How many of the steps each row is above.
    heights: Vec<u8>,
    /// Each step's share of rows above it, and 1 over its standard deviation.
    steps: Vec<(f64, f64)>,
}

/// Coefficients are in this order: the intercept, the lines, and each column's steps.
pub struct Terms {
    lines: Vec<Line>,
    stairs: Vec<Stairs>,
    pub ridges: Vec<f64>,
    row_count: usize,
}

impl Terms {
    /// `smaller_class` is the number of rows that it has.
    pub fn new(log_odds: Vec<f64>, covariates: &[Rc<Vec<f64>>], smaller_class: usize) -> Self {
        let graded: Vec<&[f64]> = covariates.iter().map(|own| &own[..]).filter(|own| has_three_values(own)).collect();
        let bins = (smaller_class / (ROWS_PER_BIN * graded.len().max(1))).clamp(2, MOST_BINS);
        let stairs: Vec<Stairs> = graded.iter().map(|values| Stairs::new(values, bins)).collect();
        let row_count = log_odds.len();
        let lines: Vec<Line> = covariates.iter().cloned().chain([Rc::new(log_odds)]).filter_map(Line::new).collect();
        let steps = stairs.iter().flat_map(|stairs| &stairs.steps).map(|_| STEP_RIDGE);
        let ridges = [0.0].into_iter().chain(lines.iter().map(|_| LINE_RIDGE)).chain(steps).collect();
        Self { lines, stairs, ridges, row_count }
    }

    /// Each row's sum of the terms times their coefficients.
    pub fn combination(&self, coefficients: &[f64]) -> Vec<f64> {
        let mut totals = vec![coefficients[0]; self.row_count];
        let mut rest = coefficients[1..].iter();
        for (Line { values, centre, scale }, coefficient) in self.lines.iter().zip(&mut rest) {
            let slope = coefficient * scale;
            totals.iter_mut().zip(values.iter()).for_each(|(total, value)| *total += slope * (value - centre));
        }
        for Stairs { heights, steps } in &self.stairs {
            let mut levels = [0.0; 256];
            for (step, ((share, scale), coefficient)) in steps.iter().zip(&mut rest).enumerate() {
                let by_height = levels[..=steps.len()].iter_mut().enumerate();
                by_height
                    .for_each(|(height, level)| *level += coefficient * scale * (f64::from(height > step) - share));
            }
            totals.iter_mut().zip(heights).for_each(|(total, &height)| *total += levels[usize::from(height)]);
        }
        totals
    }

    /// Each term's sum over the rows, times their loads.
    pub fn totals(&self, loads: &[f64]) -> Vec<f64> {
        let mut totals = vec![sum(loads)];
        let of_line = |line: &Line| sum_lanes([&line.values, loads], |[x, load]| (x - line.centre) * line.scale * load);
        totals.extend(self.lines.iter().map(of_line));
        for Stairs { heights, steps } in &self.stairs {
            let (mut by_height, all) = ([0.0; 256], totals[0]);
            heights.iter().zip(loads).for_each(|(&height, load)| by_height[usize::from(height)] += load);
            let above = |step: usize| sum(&by_height[step + 1..=steps.len()]);
            totals.extend(steps.iter().enumerate().map(|(step, (share, scale))| (above(step) - share * all) * scale));
        }
        totals
    }
}

fn has_three_values(values: &[f64]) -> bool {
    let (low, high) = extent(values);
    values.iter().any(|&value| low < value && value < high)
}

/// The greatest value below a quantile. Equal values go by their middle rank, so a column's sign does not matter.
fn cut(ascending: &[f64], bin: usize, bins: usize) -> Option<f64> {
    let value = ascending[bin * ascending.len() / bins];
    let (first, end) = (ascending.partition_point(|&x| x < value), ascending.partition_point(|&x| x <= value));
    let is_above = (first + end) * bins + usize::from(2 * bin < bins) > 2 * bin * ascending.len();
    if is_above { first.checked_sub(1).map(|below| ascending[below]) } else { Some(value) }
}

impl Line {
    /// `None` unless the values vary.
    fn new(values: Rc<Vec<f64>>) -> Option<Self> {
        let (centre, (low, high)) = (mean(&values), extent(&values));
        // Dividing by the range first keeps the squares of huge and tiny values representable.
        let gaps: Vec<f64> = values.iter().map(|value| (value - centre) / (high - low)).collect();
        let sd = (dot(&gaps, &gaps) / gaps.len() as f64).sqrt() * (high - low);
        sd.is_normal().then(|| Self { values, centre, scale: sd.recip() })
    }
}

impl Stairs {
    fn new(values: &[f64], bins: usize) -> Self {
        let some = sorted(values.iter().step_by(1 + values.len() / QUANTILE_ROWS).copied().collect());
        let mut cuts: Vec<f64> = (1..bins).filter_map(|bin| cut(&some, bin, bins)).collect();
        cuts.dedup();
        cuts.retain(|&cut| cut < some[some.len() - 1]);
        let height = |value: &f64| cuts.iter().map(|cut| u8::from(value > cut)).sum();
        let heights: Vec<u8> = values.iter().map(height).collect();
        let step = |step: usize| {
            let share =
                heights.iter().filter(|&&height| usize::from(height) > step).count() as f64 / values.len() as f64;
            (share, (share * (1.0 - share)).sqrt().recip())
        };
        Self { steps: (0..cuts.len()).map(step).collect(), heights }
    }
}
