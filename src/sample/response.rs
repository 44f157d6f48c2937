//! The outcome's column, and that of follow-up times.

use super::{Arms, FollowUp, MIN_ARM_ROWS, Response, SampleError};
use crate::notice::Notice;
use crate::numeric::summary::{extent, sorted};
use crate::numeric::vector::gather;
use crate::table::{Content, GAP, Source, format_number};
use crate::words::{excerpt, listed};
use std::rc::Rc;

/// More values than this are not kinds of event.
const MOST_KINDS: usize = 20;
/// The default horizon leaves at least this share of each arm still followed.
const FOLLOWED_SHARE: f64 = 0.1;

/// The outcome in every row of the table, with NaN in its gaps. With `event`, it is 1 or 0.
pub fn read(source: &Source, event: Option<&str>) -> Result<(Rc<Vec<f64>>, Option<Notice>), SampleError> {
    let numbers = source.numbers();
    let Some(event) = event else {
        return match (numbers, source.levels_up_to(2)) {
            (Err(_), (levels, true)) if source.content() == Content::Labels && levels.labels.len() == 2 => {
                Err(SampleError::EventNotSet { column: source.name(), values: levels.labels })
            }
            (numbers, _) => Ok((numbers?, None)),
        };
    };
    if source.content() != Content::Labels {
        numbers?;
    }
    let (levels, is_complete) = source.levels_up_to(MOST_KINDS);
    if !is_complete {
        return Err(SampleError::NotEvents { column: source.name(), role: "event" });
    }
    let (column, value, known) = (source.name(), excerpt(event), levels.labels.clone());
    let level = levels.position(event).ok_or(SampleError::UnknownValue { role: "event", column, value, known })?;
    let values =
        levels.codes.iter().map(|&code| if code == GAP { f64::NAN } else { f64::from(code as usize == level) });
    let others: Vec<&String> = levels.labels.iter().filter(|&label| *label != levels.labels[level]).collect();
    let message = format!(
        "In \"{}\", each of {} counts as no event. With follow-up times, they count as leaving the study, so the risks \
         are those that would hold if nothing else could end it.",
        source.name(),
        listed(&others)
    );
    Ok((Rc::new(values.collect()), (others.len() > 1).then(|| Notice::new("other-outcomes", message))))
}

/// From the outcomes of `rows`, with NaN where one was lost.
pub fn checked(source: &Source, mut values: Vec<f64>, rows: &[u32]) -> Result<Response, SampleError> {
    source.check_size(&values, rows)?;
    let (low, high) = extent(&values.iter().copied().filter(|value| !value.is_nan()).collect::<Vec<_>>());
    if low >= high {
        return Err(SampleError::ConstantOutcome { column: source.name(), value: format_number(low) });
    }
    if (low, high) != (0.0, 1.0) && values.iter().all(|&value| value == low || value == high || value.is_nan()) {
        return Err(SampleError::EventNotSet { column: source.name(), values: [low, high].map(format_number).into() });
    }
    let seen = values
        .iter()
        .any(|value| value.is_nan())
        .then(|| values.iter().map(|value| f64::from(!value.is_nan())).collect());
    values.iter_mut().filter(|value| value.is_nan()).for_each(|value| *value = 0.0);
    Ok(Response { seen: seen.map(Rc::new), ..Response::complete(values) })
}

pub fn follow_up(
    source: &Source,
    rows: &[u32],
    arms: &Arms,
    response: &Response,
    horizon: Option<f64>,
) -> Result<FollowUp, SampleError> {
    if source.content() == Content::Dates {
        return Err(SampleError::DatesAsTimes { column: source.name() });
    }
    let mut times = gather(&source.numbers()?, rows);
    source.check_size(&times, rows)?;
    if let Some(at) = times.iter().position(|&time| time < 0.0) {
        return Err(SampleError::NegativeTime(source.place(rows[at], &format_number(times[at]))));
    }
    let of_arm = |arm| {
        let own = (0..rows.len()).filter(|&row| arms.of(row) == arm && response.is_seen(row));
        sorted(own.map(|row| times[row]).collect())
    };
    let by_arm: Vec<Vec<f64>> = arms.all().map(of_arm).collect();
    let reached_by = |count: usize, times: &[f64]| times[times.len().saturating_sub(count)];
    let enough = |times: &Vec<f64>| reached_by(MIN_ARM_ROWS.max((FOLLOWED_SHARE * times.len() as f64) as usize), times);
    let usual = round_down(by_arm.iter().map(enough).fold(f64::INFINITY, f64::min));
    let horizon = horizon.unwrap_or(usual);
    if let Some(arm) = arms.all().find(|&arm| reached_by(1, &by_arm[arm]) < horizon) {
        let [horizon, longest, usual] = [horizon, reached_by(1, &by_arm[arm]), usual].map(format_number);
        return Err(SampleError::PastFollowUp { horizon, arm: arms.rows_in_words(arm), longest, usual });
    }
    times.iter_mut().filter(|time| time.is_nan()).for_each(|time| *time = 0.0);
    if !times.iter().zip(response.values.iter()).any(|(&time, &event)| event == 1.0 && time <= horizon) {
        return Err(SampleError::NoEventYet { horizon: format_number(horizon) });
    }
    Ok(FollowUp { times, horizon })
}

/// To one digit, or to 1.5 or 2.5 times a power of ten.
fn round_down(time: f64) -> f64 {
    let exponent = libm::log10(time).floor();
    let candidates = [9.0, 8.0, 7.0, 6.0, 5.0, 4.0, 3.0, 2.5, 2.0, 1.5, 1.0];
    // Through text, so that 0.3 is not 0.30000000000000004.
    let mut rounds = candidates.iter().filter_map(|digits| format!("{digits}e{exponent}").parse().ok());
    rounds.find(|&round| round <= time).unwrap_or(time)
}
