//! Dates and times, as the serial numbers that spreadsheets give them: days since 30 December 1899.

use super::{is_one_of, number};
use jiff::SignedDuration;
use jiff::civil::{Date, Time};

const DAY_ZERO: Date = Date::constant(1899, 12, 30);
const SECONDS_PER_DAY: f64 = 86_400.0;
#[rustfmt::skip]
const MONTHS: [&str; 12] = [
    "january", "february", "march", "april", "may", "june", "july", "august", "september", "october", "november", "december",
];
const WEEKDAYS: [&str; 7] = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"];

/// The date under each order of day and month. They are equal where the spelling leaves no doubt.
#[derive(Clone, Copy)]
pub struct Reading {
    pub day_first: Option<f64>,
    pub month_first: Option<f64>,
    pub has_short_year: bool,
    /// As in `24-01-05`.
    pub may_be_year_first: bool,
}

pub fn read(trimmed: &str) -> Option<Reading> {
    if trimmed.len() > 48 || !trimmed.bytes().any(|byte| byte.is_ascii_digit()) {
        return None;
    }
    if let Some(spaced) = spaced_out(trimmed) {
        return read(&spaced);
    }
    let (date, time) = match trimmed.find(':') {
        Some(colon) => {
            let date = trimmed[..colon].trim_end_matches(|c: char| c.is_ascii_digit());
            (date.trim_end_matches([' ', 'T', ',']), share_of_day(&trimmed[date.len()..])?)
        }
        None => (trimmed, 0.0),
    };
    if date.is_empty() {
        return Some(Reading {
            day_first: Some(time),
            month_first: Some(time),
            has_short_year: false,
            may_be_year_first: false,
        });
    }
    let mut parts = date.split(['-', '/', '.', ' ', ',']).filter(|part| !part.is_empty()).peekable();
    parts.next_if(|part| position_of_name(part, &WEEKDAYS).is_some());
    let (first, second, third) = (parts.next()?, parts.next()?, parts.next()?);
    if parts.next().is_some() {
        return None;
    }
    let is_named = |part| position_of_name(part, &MONTHS).is_some();
    let (year, day_first, month_first) = if first.len() == 4 && !is_named(first) {
        (first, (third, second), (third, second))
    } else if is_named(first) {
        (third, (second, first), (second, first))
    } else if is_named(second) || (date.contains('.') && (third.len() == 4 || date.len() == 8)) {
        (third, (first, second), (first, second))
    } else if date.contains(['-', '/']) {
        (third, (first, second), (second, first))
    } else {
        return None;
    };
    let days = |(day, month)| Some(serial_day(year, month, day)? + time);
    let has_short_year = year.len() == 2;
    let may_be_year_first =
        has_short_year && date.contains('-') && !is_named(second) && serial_day(first, second, third).is_some();
    let reading =
        Reading { day_first: days(day_first), month_first: days(month_first), has_short_year, may_be_year_first };
    reading.day_first.or(reading.month_first).map(|_| reading)
}

/// SAS and Stata write `11Apr2022`, and `11APR2022:10:30:00`.
fn spaced_out(text: &str) -> Option<String> {
    let (day, rest) =
        text.split_at(text.find(|c: char| !c.is_ascii_digit()).filter(|length| (1..=2).contains(length))?);
    let (month, rest) = rest.split_at_checked(3)?;
    let (year, time) = rest.split_at(rest.find(|c: char| !c.is_ascii_digit()).unwrap_or(rest.len()));
    let is_date = position_of_name(month, &MONTHS).is_some() && !year.is_empty();
    is_date.then(|| format!("{day} {month} {year} {}", time.trim_start_matches([':', ' '])))
}

/// Names may be cut to three letters or more.
fn position_of_name(text: &str, names: &[&str]) -> Option<usize> {
    let is_start_of = |name: &&str| name.get(..text.len()).is_some_and(|start| start.eq_ignore_ascii_case(text));
    names.iter().position(is_start_of).filter(|_| text.len() >= 3)
}

fn serial_day(year: &str, month: &str, day: &str) -> Option<f64> {
    let year = match (year.len(), year.parse::<i16>().ok()?) {
        (4, year) => year,
        // Excel's rule.
        (2, year) => year + if year < 30 { 2000 } else { 1900 },
        _ => return None,
    };
    let month = month.parse().ok().or_else(|| Some(position_of_name(month, &MONTHS)? + 1))?;
    let day = ["st", "nd", "rd", "th"].iter().find_map(|suffix| day.strip_suffix(suffix)).unwrap_or(day);
    let date = Date::new(year, i8::try_from(month).ok()?, day.parse().ok()?).ok()?;
    Some((date.duration_since(DAY_ZERO).as_hours() / 24) as f64)
}

/// As year-month-day, with the time if there is one.
pub fn format(days: f64) -> String {
    let since = SignedDuration::from_millis((days * 1000.0 * SECONDS_PER_DAY).round() as i64);
    match DAY_ZERO.to_datetime(Time::MIN).checked_add(since) {
        Ok(moment) if moment.time() == Time::MIN => moment.date().to_string(),
        Ok(moment) => format!("{} {}", moment.date(), moment.time()),
        Err(_) => number::format(days),
    }
}

/// Whether the text is a time or a duration, with no date.
pub fn is_clock(trimmed: &str) -> bool {
    share_of_day(trimmed).is_some()
}

/// A time such as `13:05`, `1:05:30 PM` or `13:05:30.5+02:00`, moved to UTC if it has an offset.
fn share_of_day(text: &str) -> Option<f64> {
    let (clock, suffix) = text.split_at(text.find(|c| !matches!(c, '0'..='9' | ':' | '.')).unwrap_or(text.len()));
    let mut parts = clock.splitn(3, ':');
    let mut hours = parts.next()?.parse::<u16>().ok()?;
    let minutes = parts.next().filter(|part| part.len() == 2)?.parse::<u8>().ok().filter(|&minutes| minutes < 60)?;
    let seconds: f64 = fast_float2::parse(parts.next().unwrap_or("0")).ok().filter(|&seconds| seconds < 61.0)?;
    let (suffix, mut offset) = (suffix.trim(), 0.0);
    if is_one_of(suffix, &["am", "pm", "a.m.", "p.m."]) {
        hours = hours % 12 + if suffix.starts_with(['p', 'P']) { 12 } else { 0 };
    } else if suffix.starts_with(['+', '-']) {
        let zone = suffix.replace(':', "").parse::<i16>().ok()?;
        offset = if suffix.len() <= 3 { f64::from(zone) * 60.0 } else { f64::from(zone / 100 * 60 + zone % 100) };
    } else if !is_one_of(suffix, &["", "Z", "UTC", "GMT"]) {
        return None;
    }
    Some(((f64::from(hours) * 60.0 + f64::from(minutes) - offset) * 60.0 + seconds) / SECONDS_PER_DAY)
}
