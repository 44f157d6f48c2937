//! Kinds of row, told by one or two conditions, in which an arm never occurs.
//!
//! A search through a sample of the rows proposes regions, and all the rows then judge them.

use super::{Arms, Covariates, Sampling};
use crate::numeric::rank::{Ranking, sort_by_number};
use crate::numeric::summary::{is_binary, mean};
use crate::numeric::vector::{dot, gather, scattered, sum};
use crate::table::format_number;
use serde::Serialize;
use std::rc::Rc;

const LEAST_SHARE: f64 = 0.02;
/// The rows of the arm that a region would hold if it were like the rest: for a level, and for what takes more search.
const EXPECTED_IN_LEVEL: f64 = 10.0;
const EXPECTED_IN_SEARCHED: f64 = 20.0;
const LEAST_ROWS_PAST_CUT: f64 = 150.0;
/// As many rows just short of a cut must hold this many of the arm. Where it merely thins out, a confounder is at work.
const NEIGHBOURS: [usize; 2] = [10, 14];
const SAMPLED_ROWS: usize = 4000;
const FIRST_CUTS: usize = 8;
const MOST_PAIRS: usize = 100_000;
const MOST_PROPOSALS: usize = 8;

/// The arms that every kind of row must have.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub enum Counterparts {
    AllArms,
    /// All but the treated: controls whom no treated row resembles do no harm.
    ForTreated,
    None,
}

#[derive(Clone, Debug, Serialize)]
pub struct Region {
    /// Such as `nodes = 0`.
    pub conditions: String,
    pub rows: usize,
    /// The arm that it lacks.
    pub arm: String,
    /// The columns that the conditions name.
    pub columns: Vec<String>,
    #[serde(skip)]
    pub lacking: usize,
}

/// A number, or 1 for a level or a gap.
struct Axis {
    column: String,
    label: String,
    level: Option<String>,
    values: Rc<Vec<f64>>,
    gaps: Option<Rc<Vec<f64>>>,
}

/// The rows whose value on an axis, times `sign`, exceeds `cut`.
#[derive(Clone, Copy)]
struct Condition {
    axis: usize,
    sign: f64,
    cut: f64,
}

impl Counterparts {
    pub fn needs(self, arms: &Arms, arm: usize) -> bool {
        self == Self::AllArms || (self == Self::ForTreated && arm != arms.treated)
    }
}

/// The largest region that lacks a needed arm, and whether each row is in it.
pub fn largest(
    covariates: &Covariates,
    arms: &Arms,
    sampling: &Sampling,
    wanted: Counterparts,
) -> Option<(Region, Vec<bool>)> {
    let needed: Vec<usize> = arms.all().filter(|&arm| wanted.needs(arms, arm)).collect();
    let (axes, row_count) = (if needed.is_empty() { Vec::new() } else { axes(covariates) }, arms.codes().len());
    let row = |index| if row_count <= SAMPLED_ROWS { index } else { scattered(index, row_count) } as u32;
    let sampled: Vec<u32> = (0..row_count.min(SAMPLED_ROWS)).map(row).collect();
    let walks: Vec<Walk> = axes.iter().map(|axis| Walk::new(axis, &sampled)).collect();
    let is_relevant = |inside: &[bool]| {
        wanted == Counterparts::AllArms || (0..row_count).any(|row| inside[row] && arms.of(row) == arms.treated)
    };
    let mut found = Vec::new();
    for arm in needed {
        let judge = Judge { axes: &axes, arms, arm, repeats: design_effect(arms.indicator(arm), sampling) };
        let proposals = propose(&walks, &gather(arms.indicator(arm), &sampled));
        found.extend(
            proposals
                .into_iter()
                .filter_map(|conditions| judge.confirm(conditions))
                .filter(|(_, inside)| is_relevant(inside)),
        );
    }
    // A second condition must earn its place.
    found.into_iter().max_by_key(|(region, _)| region.rows * (12 - region.columns.len()))
}

fn axes(covariates: &Covariates) -> Vec<Axis> {
    let mut axes = Vec::new();
    for variable in &covariates.variables {
        let gaps = variable.gaps.map(|column| covariates.columns[column].values.clone());
        let axis = |level, values, gaps| Axis {
            column: variable.name.clone(),
            label: variable.label.clone(),
            level,
            values,
            gaps,
        };
        let is_common = |values: &[f64]| sum(values) >= LEAST_SHARE * values.len() as f64;
        for measure in
            covariates.measures_of(variable).filter(|measure| measure.level.is_none() || is_common(&measure.values))
        {
            axes.push(axis(measure.level.map(|level| format!("= {level}")), measure.values, gaps.clone()));
        }
        axes.extend(gaps.filter(|gaps| is_common(gaps)).map(|gaps| axis(Some("missing".into()), gaps, None)));
    }
    axes
}

/// How many rows tell no more of who is in the arm than one does: the design effect of its share.
fn design_effect(is_in_arm: &[f64], sampling: &Sampling) -> f64 {
    let share = mean(is_in_arm);
    let gaps = Vec::from_iter(is_in_arm.iter().map(|own| own - share));
    let totals = sampling.unit_totals(0, &gaps);
    (dot(&totals, &totals) / dot(&gaps, &gaps)).max(1.0)
}

impl Axis {
    /// NaN in a gap, which so meets no condition.
    fn at(&self, row: usize) -> f64 {
        if self.gaps.as_ref().is_some_and(|gaps| gaps[row] == 1.0) { f64::NAN } else { self.values[row] }
    }
}

/// An axis at the sampled rows, and their order.
struct Walk {
    values: Vec<f64>,
    ascending: Vec<u32>,
    signs: &'static [f64],
}

impl Walk {
    fn new(axis: &Axis, sampled: &[u32]) -> Self {
        let values: Vec<f64> = sampled.iter().map(|&row| axis.at(row as usize)).collect();
        let mut ascending = Ranking::of(&gather(&axis.values, sampled)).rows(sampled.len());
        ascending.retain(|&at| !values[at as usize].is_nan());
        Self { values, ascending, signs: if axis.level.is_some() { &[1.0] } else { &[1.0, -1.0] } }
    }

    /// How many of the rows that pass `admits` lie beyond the last of them that is in the arm.
    fn rows_beyond(&self, sign: f64, in_arm: &[f64], admits: impl Fn(usize) -> bool) -> usize {
        let (mut count, mut before_tie, mut value) = (0, 0, f64::NAN);
        for step in 0..self.ascending.len() {
            let at = self.ascending[if sign > 0.0 { self.ascending.len() - 1 - step } else { step }] as usize;
            if self.values[at] != value {
                (before_tie, value) = (count, self.values[at]);
            }
            if admits(at) {
                if in_arm[at] == 1.0 {
                    return before_tie;
                }
                count += 1;
            }
        }
        0
    }
}

/// The conditions that seem to mark the largest regions without the arm. The last of each still needs its cut.
fn propose(walks: &[Walk], in_arm: &[f64]) -> Vec<Vec<Condition>> {
    let sides = || {
        walks
            .iter()
            .enumerate()
            .flat_map(|(axis, walk)| walk.signs.iter().map(move |&sign| Condition { axis, sign, cut: 0.0 }))
    };
    let share = sum(in_arm) / in_arm.len() as f64;
    let least = (0.75 * LEAST_SHARE * in_arm.len() as f64) as usize;
    let mut firsts = Vec::new();
    for side in sides() {
        let Walk { values, ascending, .. } = &walks[side.axis];
        let quantile = |k: usize| {
            ascending.get(k * ascending.len().saturating_sub(1) / FIRST_CUTS).map(|&at| side.sign * values[at as usize])
        };
        let mut cuts: Vec<f64> = (0..=FIRST_CUTS).filter_map(quantile).collect();
        cuts.dedup();
        for cut in cuts {
            let (rows, own) = values.iter().zip(in_arm).fold((0.0, 0.0), |(rows, own), (x, a)| {
                let meets = f64::from(side.sign * x > cut);
                (rows + meets, own + meets * a)
            });
            // Those in which the arm is scarcest come first. One that lacks it is a region by itself.
            firsts.extend(
                (own > 0.0 && rows > least as f64)
                    .then(|| ((own - share * rows) / f64::sqrt(rows), Condition { cut, ..side })),
            );
        }
    }
    sort_by_number(&mut firsts, |first| first.0);
    firsts.truncate(MOST_PAIRS / walks.len().max(1));
    let (mut singles, mut pairs) = (Vec::new(), Vec::new());
    for last in sides() {
        let walk = &walks[last.axis];
        let alone = walk.rows_beyond(last.sign, in_arm, |_| true);
        singles.extend((alone > least).then(|| (alone, vec![last])));
        let with = |&(_, first): &(f64, Condition)| {
            let rows = walk.rows_beyond(last.sign, in_arm, |at| first.sign * walks[first.axis].values[at] > first.cut);
            (rows > least.max(alone) && rows as f64 * share >= EXPECTED_IN_LEVEL).then_some((rows, first))
        };
        pairs.extend(
            firsts.iter().filter_map(with).max_by_key(|&(rows, _)| rows).map(|(rows, first)| (rows, vec![first, last])),
        );
    }
    let best = |mut proposals: Vec<(usize, Vec<Condition>)>| {
        sort_by_number(&mut proposals, |(rows, _)| -(*rows as f64));
        proposals.into_iter().take(MOST_PROPOSALS).map(|(_, conditions)| conditions)
    };
    best(singles).chain(best(pairs)).collect()
}

struct Judge<'a> {
    axes: &'a [Axis],
    arms: &'a Arms,
    arm: usize,
    repeats: f64,
}

impl Judge<'_> {
    fn value(&self, condition: &Condition, row: usize) -> f64 {
        condition.sign * self.axes[condition.axis].at(row)
    }

    fn rows<'a>(&'a self, conditions: &'a [Condition]) -> impl Iterator<Item = usize> + 'a {
        (0..self.arms.codes().len()).filter(|&row| conditions.iter().all(|each| self.value(each, row) > each.cut))
    }

    fn share(&self, conditions: &[Condition]) -> f64 {
        let (rows, own) = self
            .rows(conditions)
            .fold((0, 0), |(rows, own), row| (rows + 1, own + usize::from(self.arms.of(row) == self.arm)));
        own as f64 / rows as f64
    }

    /// Moves each cut to the arm's last row, and gives the region if chance cannot explain it.
    fn confirm(&self, mut conditions: Vec<Condition>) -> Option<(Region, Vec<bool>)> {
        let without = |conditions: &[Condition], at: usize| [&conditions[..at], &conditions[at + 1..]].concat();
        for at in (0..conditions.len()).rev() {
            let (own, others) = (conditions[at], without(&conditions, at));
            let values =
                self.rows(&others).filter(|&row| self.arms.of(row) == self.arm).map(|row| self.value(&own, row));
            conditions[at].cut = Some(values.fold(f64::NEG_INFINITY, f64::max)).filter(|cut| cut.is_finite())?;
        }
        let mut inside = vec![false; self.arms.codes().len()];
        let members: Vec<usize> = self.rows(&conditions).inspect(|&row| inside[row] = true).collect();
        let size = Some(members.len() as f64).filter(|&size| size >= LEAST_SHARE * inside.len() as f64)?;
        let overall = self.arms.size(self.arm) as f64 / inside.len() as f64;
        let share = match &conditions[..] {
            [first, second] => overall.min(self.share(&[*first]) * self.share(&[*second]) / overall),
            _ => overall,
        };
        let only_value = |condition: &Condition| {
            let mut values = self.rows(std::slice::from_ref(condition)).map(|row| self.axes[condition.axis].at(row));
            values.next().filter(|first| values.all(|value| value == *first))
        };
        let levels: Vec<Option<f64>> = conditions.iter().map(only_value).collect();
        let expected = if matches!(levels[..], [Some(_)]) { EXPECTED_IN_LEVEL } else { EXPECTED_IN_SEARCHED };
        let has_edge = |at: usize| {
            let (own, others) = (&conditions[at], without(&conditions, at));
            let mut short: Vec<(f64, bool)> =
                self.rows(&others).map(|row| (self.value(own, row), self.arms.of(row) == self.arm)).collect();
            short.retain(|&(value, _)| value <= own.cut);
            let nearest = members.len().min(short.len());
            short.select_nth_unstable_by(nearest - 1, |left, right| right.0.total_cmp(&left.0));
            let neighbours = short[..nearest].iter().filter(|(_, is_own)| *is_own).count();
            size >= LEAST_ROWS_PAST_CUT && neighbours as f64 >= NEIGHBOURS[conditions.len() - 1] as f64 * self.repeats
        };
        let holds = size * share >= expected * self.repeats
            && (0..conditions.len()).all(|at| levels[at].is_some() || has_edge(at));
        let words = conditions.iter().zip(&levels).map(|(condition, level)| self.in_words(condition, *level));
        let region = Region {
            conditions: words.collect::<Vec<_>>().join(" and "),
            rows: members.len(),
            arm: self.arms.labels[self.arm].clone(),
            columns: conditions.iter().map(|condition| self.axes[condition.axis].column.clone()).collect(),
            lacking: self.arm,
        };
        holds.then_some((region, inside))
    }

    fn in_words(&self, &Condition { axis, sign, cut }: &Condition, only_value: Option<f64>) -> String {
        let Axis { label, level, values, .. } = &self.axes[axis];
        match (level, only_value) {
            (Some(level), _) if is_binary(values) => format!("{label} {level}"),
            (_, Some(value)) => format!("{label} = {}", format_number(value)),
            _ => format!("{label} {} {}", if sign > 0.0 { ">" } else { "<" }, format_number(sign * cut + 0.0)),
        }
    }
}
