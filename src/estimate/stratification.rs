use super::{Estimator, Feature, Input, Outcome, Prose, hajek};
use crate::calibrate::propensity::Scores;
use crate::notice::Notice;
use crate::numeric::summary::extent;
use crate::numeric::vector::{sum, times};
use crate::weigh::{Estimand, Linearised, Weighting};
use std::rc::Rc;

pub const STRATIFICATION: Estimator = Estimator {
    name: "stratification",
    label: "Stratification",
    help: "The size-weighted mean of the differences within strata of the score.",
    inverts_scores: false,
    needs_outcome_models: false,
    lacks: &[Feature::OverlapEstimand, Feature::Cap, Feature::SeveralArms, Feature::Groups],
    options: &["strata", "fixed-width"],
    weigh,
    means: hajek::means,
    linearise,
    prose: |input| {
        let ScoreStrata { count, fixed_width } = input.method.strata;
        let cuts = if fixed_width { "of equal width" } else { "cut at its quantiles" };
        let estimate = format!("stratification on the score, in {count} strata {cuts}, averaged by their sizes");
        Prose {
            estimate,
            error: "each arm's variance within the strata and the spread of the strata's effects",
            citation: None,
        }
    },
    script: |_| {
        vec![
            hajek::SCRIPT[0],
            ("stratum", "column(\"stratum\")"),
            ("counted", "a * (w > 0)"),
            ("rows_in", "total_by(counted, stratum)"),
            ("cell", "total_by(a * w * y, stratum) / where(rows_in > 0, total_by(a * w, stratum), 1)"),
            ("weighted", "a * w * (y - cell) / sum(a * w) * (rows_in / where(rows_in > 1, rows_in - 1, 1)) ** 0.5"),
            ("population", "h * (cell - mean) / sum(h)"),
            ("freedom_in", "sum(counted * (1 - 1 / where(rows_in > 0, rows_in, 1)))"),
            ("pooled", "sum(counted * (y - cell) ** 2) / max(freedom_in, 1)"),
            ("other", "pooled * sum((rows_in == 1) * (a * w / sum(a * w)) ** 2)"),
        ]
    },
    columns: |input, _, _| vec![("stratum".into(), strata(input).into_iter().map(f64::from).collect())],
};

#[derive(Clone, Copy, Debug, serde::Serialize)]
pub struct ScoreStrata {
    pub count: usize,
    /// Equal parts of 0 to 1, in place of equal shares of the rows.
    pub fixed_width: bool,
}

/// Each row's stratum, from 1, or 0 if it is trimmed. A row on a cut goes below it.
fn strata(input: &Input) -> Vec<u16> {
    let (ScoreStrata { count, fixed_width }, trim) = (input.method.strata, input.method.policy.trim);
    let scores: &Scores = &input.propensity.arm.scores[0];
    let (ascending, ranking) = (scores.ascending(), scores.ranking());
    let kept = ascending.partition_point(|&p| p < trim)..ascending.partition_point(|&p| p <= 1.0 - trim);
    let weights = &ranking.arrange(input.observed().sampling.weights())[kept.clone()];
    // The lightest row counts as one. An interpolated quantile then splits the rows just where the score below it does.
    let (unit, total) = (extent(weights).0, sum(weights));
    let (mut rank, mut reached) = (kept.start, 0.0);
    let cut = |k: usize| {
        if fixed_width || kept.is_empty() {
            return k as f64 / count as f64;
        }
        let place = k as f64 * (total - unit) / count as f64 + 1e-9 * unit;
        while rank + 1 < kept.end && reached + weights[rank - kept.start] <= place {
            (reached, rank) = (reached + weights[rank - kept.start], rank + 1);
        }
        ascending[rank]
    };
    let (mut numbers, mut start) = (vec![0; ascending.len()], kept.start);
    for (stratum, cut) in (1..).zip((1..count).map(cut).chain([f64::INFINITY])) {
        let end = ascending.partition_point(|&p| p <= cut).clamp(start, kept.end.max(start));
        (std::mem::replace(&mut start, end)..end).for_each(|rank| numbers[ranking.row(rank)] = stratum);
    }
    numbers
}

/// The sum of `values` in each arm of each stratum.
fn cell_totals(input: &Input, strata: &[u16], values: &[f64]) -> Vec<[f64; 2]> {
    let mut totals = vec![[0.0; 2]; input.method.strata.count + 1];
    input.rows().for_each(|row| totals[usize::from(strata[row])][input.arms().of(row)] += values[row]);
    totals
}

fn weigh(input: &Input) -> Weighting {
    let (strata, arms, sampled) = (strata(input), input.arms(), input.observed().sampling.weights());
    let mut weights = input.propensity.complete(input.observed(), vec![1.0; strata.len()]);
    let is_att = input.method.policy.estimand == Estimand::Att;
    let mut population = if is_att { times(arms.indicator(arms.treated), sampled) } else { sampled.to_vec() };
    let (cells, sizes) = (cell_totals(input, &strata, &weights), cell_totals(input, &strata, &population));
    let is_usable = |stratum: usize| stratum > 0 && !cells[stratum].contains(&0.0);
    let factor =
        |stratum: usize| cells[stratum].map(|cell| if is_usable(stratum) { sum(&sizes[stratum]) / cell } else { 0.0 });
    let (factors, mut lost_rows) = (Vec::from_iter((0..cells.len()).map(factor)), 0);
    for (row, stratum) in strata.iter().map(|&stratum| usize::from(stratum)).enumerate() {
        weights[row] *= factors[stratum][arms.of(row)];
        if !is_usable(stratum) {
            lost_rows += usize::from(stratum > 0 && population[row] > 0.0);
            population[row] = 0.0;
        }
    }
    let notice = (lost_rows > 0).then(|| {
        let lost = (1..cells.len()).filter(|&stratum| !is_usable(stratum) && sum(&sizes[stratum]) > 0.0).count();
        let message = format!(
            "In {lost} of the strata an arm is missing, so the estimate leaves out their {lost_rows} rows. Fewer strata \
             would keep more."
        );
        Notice::new("empty-stratum", message)
    });
    Weighting { weights, population: Rc::new(population), notice, ..Weighting::default() }
}

/// The variance within the cells, and that of the strata's means. A cell of one row takes its arm's pooled variance.
fn linearise(input: &Input, weighting: &Weighting, outcome: &Outcome) -> Vec<Linearised> {
    let (strata, arms, weights, size) = (strata(input), input.arms(), &weighting.weights, sum(&weighting.population));
    let (shares, means) = (arms.shares(weights), hajek::means(input, weighting, outcome));
    // Outcomes are measured from their arm's mean, which keeps their digits.
    let gaps: Vec<f64> = input.rows().map(|row| outcome.values[row] - means[arms.of(row)]).collect();
    let counted: Vec<f64> = weights.iter().map(|&weight| f64::from(weight > 0.0)).collect();
    let [counts, totals, sums] =
        [&counted, weights, &times(weights, &gaps)].map(|values| cell_totals(input, &strata, values));
    let of_arm = |arm: usize| {
        let mut parts =
            Linearised { weighted: vec![0.0; strata.len()], population: vec![0.0; strata.len()], other_variance: 0.0 };
        let (mut scatter, mut freedom, mut lone_squares) = (0.0, 0.0, 0.0);
        for (row, stratum) in strata
            .iter()
            .map(|&stratum| usize::from(stratum))
            .enumerate()
            .filter(|&(_, stratum)| counts[stratum][arm] > 0.0)
        {
            let (count, cell) = (counts[stratum][arm], sums[stratum][arm] / totals[stratum][arm]);
            parts.population[row] = weighting.population[row] * cell / size;
            if arms.of(row) == arm && weights[row] > 0.0 {
                let residual = gaps[row] - cell;
                parts.weighted[row] = shares[row] * residual * (count / (count - 1.0).max(1.0)).sqrt();
                (scatter, freedom) = (scatter + residual * residual, freedom + 1.0 - 1.0 / count);
                lone_squares += f64::from(count == 1.0) * shares[row] * shares[row];
            }
        }
        Linearised { other_variance: lone_squares * scatter / f64::max(freedom, 1.0), ..parts }
    };
    arms.all().map(of_arm).collect()
}
