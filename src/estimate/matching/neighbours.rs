//! Rows grouped by arm and score, for matching. Working on ties makes the result independent of row order.

use crate::estimate::Input;
use crate::numeric::math::logit;
use crate::numeric::summary::variance;
use std::ops::Range;

/// The rows of one arm that have one score.
#[derive(Clone, Copy)]
pub struct Tie {
    pub score: f64,
    pub count: f64,
    pub outcome_sum: f64,
}

pub struct Ties {
    /// Each arm's ties, by ascending score.
    pub arms: [Vec<Tie>; 2],
    /// The rows that are not trimmed, by ascending score, so that a pass over them reads the ties in order.
    pub members: Vec<Member>,
    /// The greatest distance of a match.
    pub reach: f64,
}

pub struct Member {
    pub row: u32,
    pub arm: u8,
    /// Among its arm's ties.
    pub place: u32,
    pub outcome: f64,
}

impl Ties {
    /// With a caliper, scores are on the logit scale.
    pub fn new(input: &Input, outcomes: &[f64]) -> Self {
        let chances = &input.propensity.arm;
        let (ranking, mut scores, mut reach) =
            (chances.scores[0].ranking(), chances.scores[0].ascending(), f64::INFINITY);
        if let Some(caliper) = input.method.matching.caliper {
            scores.to_mut().iter_mut().for_each(|score| *score = logit(score.clamp(1e-15, 1.0 - 1e-15)));
            reach = caliper * variance(&scores).sqrt();
        }
        let [treatment, outcomes] = [input.arms().indicator(1), outcomes].map(|column| ranking.arrange(column));
        let mut arms: [Vec<Tie>; 2] = Default::default();
        let mut members = Vec::with_capacity(scores.len());
        for rank in input.rows().filter(|&rank| input.method.policy.keeps(chances, ranking.row(rank))) {
            let (score, arm, outcome) = (scores[rank], u8::from(treatment[rank] != 0.0), outcomes[rank]);
            let ties = &mut arms[usize::from(arm)];
            match ties.last_mut() {
                Some(tie) if tie.score == score => {
                    (tie.count, tie.outcome_sum) = (tie.count + 1.0, tie.outcome_sum + outcome)
                }
                _ => ties.push(Tie { score, count: 1.0, outcome_sum: outcome }),
            }
            members.push(Member { row: ranking.row(rank) as u32, arm, place: ties.len() as u32 - 1, outcome });
        }
        Self { arms, members, reach }
    }

    /// Gives each row the value of its tie, and 0 to trimmed rows.
    pub fn per_row(&self, input: &Input, value: impl Fn(usize, usize) -> f64) -> Vec<f64> {
        let mut values = vec![0.0; input.rows().len()];
        for member in &self.members {
            values[member.row as usize] = value(member.arm.into(), member.place as usize);
        }
        values
    }
}

/// Whether the tie below `score` and the tie above it are its nearest. Distances equal but for rounding are equal.
pub fn nearer(score: f64, below: Option<&Tie>, above: Option<&Tie>) -> [bool; 2] {
    let (Some(below), Some(above)) = (below, above) else { return [below.is_some(), above.is_some()] };
    let excess = (score - below.score) - (above.score - score);
    let rounding = 4.0 * f64::EPSILON * above.score.abs().max(below.score.abs());
    [excess <= rounding, excess >= -rounding]
}

/// For each of the ascending `seekers`, the one or two ties of `pool` that are nearest, if those are within `reach`.
pub fn nearest(seekers: &[Tie], pool: &[Tie], reach: f64) -> Vec<Range<usize>> {
    let mut above = 0;
    let find = |seeker: &Tie| {
        above += pool[above..].iter().take_while(|tie| tie.score < seeker.score).count();
        let [takes_below, takes_above] = nearer(seeker.score, pool[..above].last(), pool.get(above));
        let nearest = above - usize::from(takes_below)..above + usize::from(takes_above);
        if pool[nearest.clone()].iter().any(|tie| (tie.score - seeker.score).abs() <= reach) { nearest } else { 0..0 }
    };
    seekers.iter().map(find).collect()
}

/// The number of rows in these ties, and their mean outcome.
pub fn pooled<'a>(ties: impl IntoIterator<Item = &'a Tie>) -> (f64, f64) {
    let (count, total) =
        ties.into_iter().fold((0.0, 0.0), |(count, total), tie| (count + tie.count, total + tie.outcome_sum));
    (count, total / count)
}
