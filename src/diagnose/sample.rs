//! Signs of trouble in a user's sample, before any model is fitted.

use crate::notice::Notice;
use crate::numeric::math::ln;
use crate::numeric::random::{Seed, mix};
use crate::numeric::summary::{mean, sorted};
use crate::numeric::vector::{dot, gather, scattered, sum};
use crate::sample::roles::SCORE;
use crate::sample::{Counterparts, Observed, Selection};
use crate::words::{counted_rows, listed};

/// The rows that stand for a long table.
const PROBES: usize = 2000;
/// A covariate this correlated with the outcome is probably a copy of it.
const COPY_CORRELATION: f64 = 0.9999;
/// A level is noted if there is less chance than this of any level lying in one arm by luck.
const LUCK: f64 = 0.01;
/// Repeated rows are noted from this share of all rows.
const REPEATED_SHARE: f64 = 0.02;

pub fn cautions(selection: &Selection, wanted: Counterparts) -> impl Iterator<Item = Notice> {
    let observed = &selection.observed;
    [one_arm_levels(observed, wanted), outcome_copies(observed), repeated_rows(observed, selection.supplied(&SCORE))]
        .into_iter()
        .flatten()
}

/// Each level of a category and each value of a 0/1 column, with its rows in each arm.
fn levels(Observed { arms, covariates, .. }: &Observed) -> Vec<(String, Vec<f64>)> {
    let mut levels = Vec::new();
    for measure in covariates.measures().filter(|measure| measure.is_binary) {
        let present = measure.where_present(&vec![1.0; measure.values.len()]);
        let ones = arms.weighted_totals(&present, &measure.values);
        if measure.level.is_none() {
            let zeros = arms.totals(&present).iter().zip(&ones).map(|(all, ones)| all - ones).collect();
            levels.push((format!("{} = 0", measure.name()), zeros));
        }
        levels.push((measure.name() + if measure.level.is_none() { " = 1" } else { "" }, ones));
    }
    let gaps = covariates.variables.iter().filter_map(|variable| Some(&covariates.columns[variable.gaps?]));
    levels.extend(gaps.map(|column| (column.name.clone(), arms.totals(&column.values))));
    levels
}

fn one_arm_levels(observed: &Observed, wanted: Counterparts) -> Option<Notice> {
    let (levels, arms) = (levels(observed), &observed.arms);
    let shares: Vec<f64> = arms.all().map(|arm| mean(arms.indicator(arm))).collect();
    let least_log_chance = ln(LUCK / levels.len() as f64);
    let is_lopsided = |(_, rows): &&(String, Vec<f64>)| {
        arms.all().any(|arm| {
            wanted.needs(arms, arm) && rows[arm] == 0.0 && sum(rows) * ln(1.0 - shares[arm]) < least_log_chance
        })
    };
    let names: Vec<&String> = levels.iter().filter(is_lopsided).map(|(name, _)| name).collect();
    let message = format!(
        "An arm has no rows with {}. Their effect can only be guessed from other rows, so leave them out with \"where\" \
         unless that guess is safe.",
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
    let outcome = unit_vector(&observed.response.values);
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

/// About how many rows repeat another in all these columns, or 0 if few do.
fn repeat_count(columns: &[&[f64]]) -> usize {
    let (row_count, mut hashes) = (columns[0].len(), vec![0_u64; columns[0].len()]);
    let mut repeats = row_count;
    // The outcome and a few covariates tell nearly all rows apart, which spares reading the rest.
    for group in columns.chunks(columns.len().div_ceil(3).clamp(2, 4)) {
        for column in group {
            hashes.iter_mut().zip(*column).for_each(|(hash, x)| *hash = mix(*hash, x.to_bits()));
        }
        // Copies share a hash, so one part of the hashes has a fair share of them.
        let parts = (row_count / (10 * PROBES)).max(1) as u64;
        let part: Vec<f64> = hashes.iter().filter(|&&hash| hash <= u64::MAX / parts).map(|&hash| hash as f64).collect();
        repeats = (part.len() - distinct_count(part)) * parts as usize;
        if (repeats as f64) < REPEATED_SHARE * row_count as f64 {
            return 0;
        }
    }
    repeats
}

/// Rows that agree in every column far more often than they do once the most varied column is shuffled.
fn repeated_rows(
    Observed { arms, response, covariates, sampling }: &Observed,
    score: Option<&[f64]>,
) -> Option<Notice> {
    let own = covariates.variables.iter().flat_map(|variable| &covariates.columns[variable.columns.clone()]);
    let mut columns = vec![&response.values[..]];
    columns.extend(
        response.follow_up.iter().map(|follow_up| &follow_up.times[..]).chain(own.map(|column| &column.values[..])),
    );
    columns.extend(arms.dummies().iter().map(|dummy| &dummy[..]).chain(score));
    let repeats = Some(repeat_count(&columns)).filter(|&repeats| repeats > 0 && sampling.units().is_none())?;
    let rows = probe_rows(response.values.len());
    let (kinds, varied) = (0..columns.len()).map(|at| (distinct_count(gather(columns[at], &rows)), at)).max()?;
    let mut shuffled = columns[varied].to_vec();
    Seed::from_text("copies").stream("shuffle").shuffle(&mut shuffled);
    columns[varied] = &shuffled;
    let by_chance = repeat_count(&columns);
    let message = format!(
        "About {} repeat another row in every column used. If they are copies, as from a join, remove them: they make \
         intervals too short and subgroups too clear.",
        counted_rows(repeats - by_chance.min(repeats))
    );
    (kinds > 30 && repeats > 2 * by_chance).then(|| Notice::new("repeated-rows", message))
}
