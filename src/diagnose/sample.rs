//! Signs of trouble in a user's sample, before any model is fitted.

use super::scoring::separation;
use crate::calibrate::propensity::Scores;
use crate::estimate::small_sample::EventCounts;
use crate::notice::Notice;
use crate::numeric::math::ln;
use crate::numeric::random::mix;
use crate::numeric::summary::{mean, sorted};
use crate::numeric::vector::{dot, gather, scattered};
use crate::sample::{Covariate, Observed};
use crate::words::{counted_rows, excerpt, listed};

/// The rows that stand for a long table.
const PROBES: usize = 2000;
/// A covariate this correlated with the outcome is probably a copy of it.
const COPY_CORRELATION: f64 = 0.9999;
/// A level is noted if there is less chance than this of any level lying in one arm by luck.
const LUCK: f64 = 0.01;
/// Repeated rows are noted from this share of all rows.
const REPEATED_SHARE: f64 = 0.02;

pub fn cautions(observed: &Observed) -> impl Iterator<Item = Notice> {
    [few_events, one_arm_levels, outcome_copies, repeated_rows].into_iter().filter_map(|check| check(observed))
}

fn few_events(observed: &Observed) -> Option<Notice> {
    let counts = EventCounts::of(&observed.treatment, &observed.outcome)?;
    let share = |arm: usize| format!("{} of {}", counts.events[arm], counts.events[arm] + counts.others[arm]);
    let message = format!(
        "The outcome is 1 in {} treated rows and {} controls. With so few of one kind, the interval is rough.",
        share(1),
        share(0)
    );
    counts.has_few().then(|| Notice::new("few-events", message))
}

/// Each level of a category and each value of a 0/1 column, with its controls and its treated rows.
fn levels(observed: &Observed) -> Vec<(String, [f64; 2])> {
    let (columns, categories) = (&observed.covariates.columns, &observed.covariates.categories);
    let counts: Vec<_> = columns.iter().map(|column| EventCounts::of(&observed.treatment, &column.values)).collect();
    let mut levels = Vec::new();
    for (index, (column, counts)) in columns.iter().zip(&counts).enumerate() {
        let Some(EventCounts { events, others }) = *counts else { continue };
        match categories.iter().any(|category| category.columns.contains(&index)) {
            true => levels.push((column.name.clone(), events)),
            false => {
                levels.extend([(1, events), (0, others)].map(|(x, rows)| (format!("{} = {x}", column.name), rows)))
            }
        }
    }
    for category in categories {
        let own = || counts[category.columns.clone()].iter().flatten();
        let rest = |arm: usize| own().take(1).map(|c| c.others[arm]).chain(own().skip(1).map(|c| -c.events[arm])).sum();
        levels.push((category.reference_name.clone(), [rest(0), rest(1)]));
    }
    levels
}

fn one_arm_levels(observed: &Observed) -> Option<Notice> {
    let (levels, treated) = (levels(observed), mean(&observed.treatment));
    let least_log_chance = ln(LUCK / levels.len() as f64);
    let is_lopsided = |(_, [controls, treats]): &&(String, [f64; 2])| {
        controls * treats == 0.0 && controls * ln(1.0 - treated) + treats * ln(treated) < least_log_chance
    };
    let names: Vec<&String> = levels.iter().filter(is_lopsided).map(|(name, _)| name).collect();
    let message = format!(
        "Only one arm has rows with {}. Their effect can only be guessed from other rows, so leave them out of the \
         file unless that guess is safe.",
        listed(&names)
    );
    (!names.is_empty()).then(|| Notice::new("one-arm-level", message))
}

fn probe_rows(row_count: usize) -> Vec<u32> {
    let row = |index| if row_count <= PROBES { index } else { scattered(index, row_count) };
    (0..row_count.min(PROBES)).map(|index| row(index) as u32).collect()
}

fn outcome_copies(observed: &Observed) -> Option<Notice> {
    let rows = probe_rows(observed.row_count());
    let unit_vector = |values: &[f64]| {
        let mut values = gather(values, &rows);
        let centre = mean(&values);
        values.iter_mut().for_each(|value| *value -= centre);
        let length = dot(&values, &values).sqrt();
        values.into_iter().map(|value| value / length).collect::<Vec<_>>()
    };
    let outcome = unit_vector(&observed.outcome);
    let columns = observed.covariates.columns.iter();
    let copies = columns.filter(|column| dot(&unit_vector(&column.values), &outcome).abs() > COPY_CORRELATION);
    let names: Vec<&String> = copies.map(|column| &column.name).collect();
    let message = format!(
        "The outcome is all but reproduced by {}. If that was measured after treatment, leave it out: adjusting for it \
         hides the effect.",
        listed(&names)
    );
    (!names.is_empty()).then(|| Notice::new("outcome-copy", message))
}

fn distinct_count(values: Vec<f64>) -> usize {
    sorted(values).chunk_by(|left, right| left == right).count()
}

/// Rows that agree in every column, although one column is so varied that chance would not do it.
fn repeated_rows(observed: &Observed) -> Option<Notice> {
    let columns = [observed.covariates.slices(), vec![&observed.treatment, &observed.outcome]].concat();
    let (row_count, mut hashes) = (observed.row_count(), vec![0_u64; observed.row_count()]);
    let mut repeats = row_count;
    // The outcome and a few covariates tell nearly all rows apart, which spares reading the rest.
    for group in columns.rchunks(columns.len().div_ceil(3).max(4)) {
        for column in group {
            hashes.iter_mut().zip(*column).for_each(|(hash, x)| *hash = mix(*hash, x.to_bits()));
        }
        // Copies share a hash, so one part of the hashes has a fair share of them.
        let parts = (row_count / (10 * PROBES)).max(1) as u64;
        let part: Vec<f64> = hashes.iter().filter(|&&hash| hash <= u64::MAX / parts).map(|&hash| hash as f64).collect();
        repeats = (part.len() - distinct_count(part)) * parts as usize;
        if (repeats as f64) < REPEATED_SHARE * row_count as f64 {
            return None;
        }
    }
    let rows = probe_rows(row_count);
    let kinds = distinct_count(rows.iter().map(|&row| hashes[row as usize] as f64).collect());
    let message = format!(
        "About {} repeat another row in every column used. If they are copies, as from a join, remove them: they make \
         intervals too short and subgroups too clear.",
        counted_rows(repeats)
    );
    let is_varied = |column: &&[f64]| 2 * distinct_count(gather(column, &rows)) > kinds.max(60);
    columns.iter().any(is_varied).then(|| Notice::new("repeated-rows", message))
}

/// The covariate that tells the arms apart by itself, if there is one with at least this AUC.
pub fn separating_covariate(observed: &Observed, least_auc: f64) -> Option<String> {
    let (covariates, treatment) = (&observed.covariates, &observed.treatment);
    let separates = |values: Vec<f64>| (separation(&Scores::new(values), treatment).auc - 0.5).abs() + 0.5 >= least_auc;
    // A category scores each row by the treated share of its level.
    let shares = |levels: &[Covariate]| {
        let mut codes = vec![0; treatment.len()];
        for (level, code) in levels.iter().zip(1..) {
            codes.iter_mut().zip(level.values.iter()).filter(|(_, x)| **x == 1.0).for_each(|(own, _)| *own = code);
        }
        let mut counts = vec![[0.0; 2]; levels.len() + 1];
        codes.iter().zip(treatment).for_each(|(&code, &a)| counts[code][a as usize] += 1.0);
        codes.iter().map(|&code| counts[code][1] / (counts[code][0] + counts[code][1])).collect()
    };
    let mut categories = covariates.categories.iter();
    let category = categories.find(|category| separates(shares(&covariates.columns[category.columns.clone()])));
    let column = || covariates.columns.iter().find(|column| separates(column.values.to_vec()));
    category.map(|category| &category.name).or_else(|| Some(&column()?.name)).map(|name| excerpt(name))
}
