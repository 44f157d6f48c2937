//! From the rows read to the rows analysed.

use super::casting::Casting;
use super::roles::{
    BY, COVARIATES, EVENT, HORIZON, MU0, MU1, OUTCOME, PREDICTION, SAMPLING_WEIGHTS, SCORE, TIME, TREATMENT, WHERE,
};
use super::treatment::Treatment;
use super::{
    Arms, Counterparts, Covariates, Groups, MIN_ARM_ROWS, Observed, Region, Roles, SampleError, UnitCounts, coding,
    filter, hints, regions, response, units,
};
use crate::notice::Notice;
use crate::numeric::vector::gather;
use crate::parameter::{Parameter, Value};
use crate::table::{Source, Table, format_number};
use crate::words::{counted_rows, excerpt, grouped, joined, listed};
use serde::Serialize;
use std::rc::Rc;

const MOST_REGIONS: usize = 6;

/// What the method needs of the rows.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Policy {
    /// Whether rows without an outcome stay.
    pub keeps_lost: bool,
    /// Kinds of row without these are left out.
    pub counterparts: Counterparts,
}

#[derive(Clone, Debug)]
pub struct Selection {
    pub observed: Rc<Observed>,
    /// Rows of the table, from 0.
    pub used_rows: Vec<u32>,
    pub rows_read: usize,
    pub exclusions: Vec<Exclusion>,
    pub regions: Vec<Region>,
    pub groups: Option<Groups>,
    pub units: Option<UnitCounts>,
    pub labels: Labels,
    pub notices: Vec<Notice>,
    supplied: Vec<(&'static str, Vec<f64>)>,
}

/// One step in the flow of rows.
#[derive(Clone, Debug, Serialize)]
pub struct Exclusion {
    /// It follows "rows".
    pub reason: String,
    pub rows: usize,
}

/// What sentences call the columns.
#[derive(Clone, Debug)]
pub struct Labels {
    pub treatment: String,
    pub outcome: String,
    pub time: Option<String>,
}

struct Flow {
    rows: Vec<u32>,
    exclusions: Vec<Exclusion>,
}

impl Flow {
    /// Returns how many rows went.
    fn note(&mut self, reason: String, before: usize) -> usize {
        let rows = before - self.rows.len();
        self.exclusions.extend((rows > 0).then_some(Exclusion { reason, rows }));
        rows
    }

    fn keep(&mut self, reason: String, test: impl Fn(usize) -> bool) -> usize {
        let before = self.rows.len();
        self.rows.retain(|&row| test(row as usize));
        self.note(reason, before)
    }

    /// Drops the rows that lack a value which the analysis needs, and says so.
    fn drop_gaps(
        &mut self,
        needed: &[(&Source, Rc<Vec<f64>>)],
        (source, treatment): (&Source, &Treatment),
    ) -> Option<Notice> {
        let (before, mut causes) = (self.rows.clone(), Vec::new());
        let mut drop = |source: &Source, is_present: &dyn Fn(usize) -> bool| {
            let rows =
                if source.gap_count() > 0 { self.keep(format!("without {}", source.label()), is_present) } else { 0 };
            causes.extend((rows > 0).then(|| format!("\"{}\" is missing in {}", source.name(), counted_rows(rows))));
        };
        drop(source, &|row| treatment.codes[row] != Treatment::MISSING);
        needed.iter().for_each(|(source, values)| drop(source, &|row| !values[row].is_nan()));
        (!causes.is_empty()).then(|| {
            let count = |rows: &[u32], arm: usize| {
                rows.iter().filter(|&&row| usize::from(treatment.codes[row as usize]) == arm).count()
            };
            let arms = treatment.arms(&[]);
            let shares = arms
                .all()
                .rev()
                .map(|arm| (arm, 100.0 - 100.0 * count(&self.rows, arm) as f64 / count(&before, arm).max(1) as f64));
            let words = shares.clone().map(|(arm, share)| {
                format!("{share:.0}% of the {}", arms.rows_in_words(arm).replace("treated rows", "treated"))
            });
            let by_arm = if shares.clone().any(|(_, share)| share >= 0.5) {
                format!(" That is {}.", joined(words))
            } else {
                String::new()
            };
            let (dropped, of) = (before.len() - self.rows.len(), counted_rows(before.len()));
            Notice::new("rows-dropped", format!("Dropped {dropped} of {of}: {}.{by_arm}", causes.join("; ")))
        })
    }
}

impl Table {
    /// These covariates in all rows, coded as `select` codes them.
    pub fn covariates(&self, names: &[String]) -> Result<Covariates, SampleError> {
        let casting = Casting::new(self, &Roles::default().with(&COVARIATES, Value::Texts(names.to_vec())))?;
        Ok(coding::code(&casting, &self.all_rows())?.0)
    }

    pub fn select(&self, roles: &Roles, policy: Policy) -> Result<Selection, SampleError> {
        let casting = Casting::new(self, roles)?;
        let (treater, measured, timer) =
            (casting.required(&TREATMENT)?, casting.required(&OUTCOME)?, casting.column(&TIME));
        let mut flow = Flow { rows: self.all_rows(), exclusions: Vec::new() };
        for condition in roles.texts(&WHERE) {
            let before = flow.rows.len();
            filter::keep_rows(self, condition, &mut flow.rows)?;
            flow.note(format!("that do not meet {condition}"), before);
        }
        let treatment = Treatment::read(treater, roles, &flow.rows)?;
        flow.keep(format!("with another value of {}", treater.label()), |row| treatment.codes[row] != Treatment::OTHER);
        let (mut outcomes, other_outcomes) = response::read(measured, roles.text(&EVENT))?;
        let mut needed = Vec::from_iter((!policy.keeps_lost).then(|| (measured, outcomes.clone())));
        match timer.map(Source::numbers).transpose()? {
            Some(times) if policy.keeps_lost => {
                outcomes = Rc::new(
                    outcomes
                        .iter()
                        .zip(times.iter())
                        .map(|(&y, time)| if time.is_nan() { f64::NAN } else { y })
                        .collect(),
                );
            }
            times => needed.extend(timer.zip(times)),
        }
        for source in [SCORE, PREDICTION, MU0, MU1].iter().filter_map(|role| casting.column(role)) {
            needed.push((source, source.numbers()?));
        }
        if let Some(source) = casting.column(&SAMPLING_WEIGHTS) {
            let weights = units::read_weights(source, &flow.rows)?;
            flow.keep(format!("with {} = 0", source.label()), |row| weights[row] != 0.0);
            needed.push((source, weights));
        }
        let dropped = flow.drop_gaps(&needed, (treater, &treatment));

        let mut regions = Vec::new();
        let (arms, covariates, sampling, units, coding_notices) = loop {
            let (arms, rows) = (treatment.arms(&flow.rows), &flow.rows);
            check_arm_sizes(treater, &arms, &gather(&outcomes, rows), &flow.exclusions, &regions)?;
            let (covariates, notices) = coding::code(&casting, rows)?;
            let (sampling, units) = units::sampling(&casting, roles, rows, &arms)?;
            let search = || regions::largest(&covariates, &arms, &sampling, policy.counterparts);
            let Some((region, inside)) = (regions.len() < MOST_REGIONS).then(search).flatten() else {
                break (arms, covariates, sampling, units, notices);
            };
            let before = rows.len();
            flow.rows = rows.iter().zip(inside).filter(|(_, is_inside)| !is_inside).map(|(&row, _)| row).collect();
            flow.note(format!("with {}, none of which {}", region.conditions, lacks(&region, &arms)), before);
            regions.push(region);
        };

        let Flow { rows, exclusions } = flow;
        let mut response = response::checked(measured, gather(&outcomes, &rows), &rows)?;
        match timer {
            Some(_) if !response.is_event() => {
                return Err(SampleError::NotEvents { column: measured.name(), role: TIME.name });
            }
            Some(timer) => {
                response.follow_up = Some(response::follow_up(timer, &rows, &arms, &response, roles.number(&HORIZON))?)
            }
            None if roles.number(&HORIZON).is_some() => return Err(SampleError::HorizonWithoutTime),
            None if response.is_event() && roles.text(&TIME).is_none() => {
                hints::check_follow_up(self, &casting, &response, &rows, measured.full_name())?;
            }
            None => {}
        }
        let by = casting.column(&BY).and_then(|source| casting.term(source.index));
        let mut notices = [self.notices(), &casting.notices, &coding_notices].concat();
        notices.extend(dropped.into_iter().chain(other_outcomes).chain(restriction_notice(&regions, &arms)));
        notices.extend(units.as_ref().and_then(|counts| units::notice(&casting, roles, counts, rows.len())));
        notices.extend(hints::weight_notice(self, &casting).filter(|_| roles.text(&SAMPLING_WEIGHTS).is_none()));
        let label = |source: &Source| source.label().to_owned();
        Ok(Selection {
            supplied: supplied(&casting, &rows, &arms)?,
            groups: by.map(|term| Groups::new(term, &rows)).transpose()?,
            observed: Rc::new(Observed { arms, response, covariates, sampling }),
            labels: Labels { treatment: label(treater), outcome: label(measured), time: timer.map(label) },
            used_rows: rows,
            rows_read: self.row_count(),
            exclusions,
            regions,
            units,
            notices,
        })
    }
}

impl Selection {
    /// The column that stands in for a learner in this role.
    pub fn supplied(&self, role: &Parameter) -> Option<&[f64]> {
        self.supplied.iter().find(|(name, _)| *name == role.name).map(|(_, values)| &values[..])
    }

    /// Whom the effect is for, if some kinds of row were left out for having no counterpart.
    pub fn restriction(&self) -> Option<String> {
        restriction(&self.regions, &self.observed.arms)
    }
}

fn supplied(casting: &Casting, rows: &[u32], arms: &Arms) -> Result<Vec<(&'static str, Vec<f64>)>, SampleError> {
    let mut columns = Vec::new();
    for (role, source) in
        [SCORE, PREDICTION, MU0, MU1].iter().filter_map(|role| Some((role.name, casting.column(role)?)))
    {
        let values = gather(&source.numbers()?, rows);
        match values.iter().position(|value| !(0.0..=1.0).contains(value)) {
            _ if arms.count() > 2 => return Err(SampleError::TwoArmsOnly(role)),
            Some(at) if role == SCORE.name => {
                return Err(SampleError::ScoreOutOfRange(source.place(rows[at], &format_number(values[at]))));
            }
            Some(_) => source.check_size(&values, rows)?,
            None => {}
        }
        columns.push((role, values));
    }
    Ok(columns)
}

fn lacks(region: &Region, arms: &Arms) -> String {
    match (arms.count(), region.lacking == arms.treated) {
        (2, true) => "was treated".into(),
        (2, false) => "was a control".into(),
        _ => format!("had {}", excerpt(&region.arm)),
    }
}

fn emptiness(regions: &[Region], arms: &Arms) -> String {
    let sentence = |(at, region): (usize, &Region)| {
        let (rows, further) = (grouped(region.rows as u64), if at > 0 { " further" } else { "" });
        format!("None of the {rows}{further} rows with {} {}.", region.conditions, lacks(region, arms))
    };
    regions.iter().enumerate().map(sentence).collect::<Vec<_>>().join(" ")
}

fn restriction(regions: &[Region], arms: &Arms) -> Option<String> {
    let rest = grouped(arms.codes().len() as u64);
    (!regions.is_empty()).then(|| format!("{} The effect is for the other {rest}.", emptiness(regions, arms)))
}

fn restriction_notice(regions: &[Region], arms: &Arms) -> Option<Notice> {
    let mut columns: Vec<&String> = regions.iter().flat_map(|region| &region.columns).collect();
    columns.dedup();
    let message = format!(
        "{} If {} can follow from the treatment, take it out of the covariates instead. To keep those rows and let the \
         models guess their effect, set \"overlap\" to extrapolate.",
        restriction(regions, arms)?,
        listed(&columns).replace("\", \"", "\" or \"")
    );
    Some(Notice::new("restricted", message))
}

/// Only rows with an outcome count.
fn check_arm_sizes(
    source: &Source,
    arms: &Arms,
    outcomes: &[f64],
    exclusions: &[Exclusion],
    regions: &[Region],
) -> Result<(), SampleError> {
    let sizes = arms.totals(&Vec::from_iter(outcomes.iter().map(|value| f64::from(!value.is_nan()))));
    if sizes.iter().all(|&size| size >= MIN_ARM_ROWS as f64) {
        return Ok(());
    }
    if let Some(first) = regions.first() {
        return Err(SampleError::NoCounterparts {
            emptiness: emptiness(regions, arms),
            column: first.columns[0].clone(),
        });
    }
    let lost = outcomes.iter().filter(|value| value.is_nan()).count();
    let lost = (lost > 0).then(|| format!("{} without an outcome", counted_rows(lost)));
    let left_out =
        joined(exclusions.iter().map(|step| format!("{} {}", counted_rows(step.rows), step.reason)).chain(lost));
    Err(SampleError::SmallArm {
        column: source.name(),
        sizes: joined(arms.all().rev().map(|arm| format!("{} {}", sizes[arm], arms.rows_in_words(arm)))),
        note: if left_out.is_empty() { left_out } else { format!(", apart from {left_out}") },
    })
}
