//! What the names of columns suggest: a subject's key, a place, a survey's weight, a follow-up time.

use super::casting::Casting;
use super::{Response, SampleError};
use crate::notice::Notice;
use crate::numeric::rank::sort_by_number;
use crate::numeric::summary::{extent, mean, sorted, variance};
use crate::table::{Content, GAP, Source, Table, TableError, cell_count};
use crate::words::listed;

const KEY_WORDS: [&str; 9] = ["id", "key", "identifier", "no", "nr", "num", "number", "code", "idx"];
const SUBJECTS: [&str; 28] = [
    "subject",
    "subj",
    "usubj",
    "patient",
    "pat",
    "pt",
    "participant",
    "person",
    "record",
    "respondent",
    "individual",
    "seqn",
    "mrn",
    "p",
    "u",
    "e",
    "r",
    "pidn",
    "user",
    "customer",
    "member",
    "student",
    "pupil",
    "child",
    "employee",
    "animal",
    "mouse",
    "worker",
];
const PLACES: [&str; 32] = [
    "site",
    "centre",
    "center",
    "school",
    "hospital",
    "clinic",
    "region",
    "state",
    "county",
    "country",
    "city",
    "ward",
    "class",
    "classroom",
    "village",
    "district",
    "store",
    "firm",
    "practice",
    "doctor",
    "physician",
    "surgeon",
    "teacher",
    "provider",
    "facility",
    "cluster",
    "psu",
    "sdmvpsu",
    "group",
    "household",
    "family",
    "team",
];
const WEIGHT_STEMS: [&str; 12] =
    ["", "p", "per", "person", "sampl", "sample", "sampling", "survey", "svy", "final", "design", "llcp"];
const TIME_WORDS: [&str; 8] = ["fu", "fup", "futime", "follow", "followup", "surv", "survival", "tte"];
const TIME_UNITS: [&str; 6] = ["t", "days", "weeks", "months", "years", "duration"];

/// A subject has at most this many rows on average, unless there are many subjects.
const ROWS_PER_SUBJECT: usize = 50;
const MANY_SUBJECTS: usize = 20;
const FEWEST_SUBJECTS: usize = 5;
const FEWEST_CLUSTERS: usize = 8;
/// In a larger table, only columns with a telling name are tried as clusters.
const SMALL_CELLS: u64 = 2_000_000;

/// In lower case, parted at signs and where a capital follows a small letter.
fn words(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    for (letter, before) in name.chars().zip([' '].into_iter().chain(name.chars())) {
        spaced.extend((letter.is_uppercase() && before.is_lowercase()).then_some(' '));
        spaced.extend(if letter.is_alphanumeric() { letter } else { ' ' }.to_lowercase());
    }
    spaced.split_whitespace().map(String::from).collect()
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum KeyOf {
    Subject,
    Something,
    Place,
}

fn key_of(name: &str) -> Option<KeyOf> {
    let words = words(name);
    let (last, earlier) = words.split_last()?;
    let stem = match KEY_WORDS.contains(&last.as_str()) {
        true => earlier.last().map_or("", String::as_str),
        false => last.strip_suffix("id").unwrap_or(last),
    };
    let is_bare = earlier.is_empty() && stem == last;
    match stem {
        "" => Some(KeyOf::Subject).filter(|_| KEY_WORDS[..3].contains(&last.as_str())),
        _ if PLACES.contains(&stem) => Some(KeyOf::Place),
        _ if SUBJECTS.contains(&stem) && (stem != last || (is_bare && stem.len() > 2)) => Some(KeyOf::Subject),
        _ => Some(KeyOf::Something).filter(|_| KEY_WORDS[..3].contains(&last.as_str())),
    }
}

fn has_whole_values(source: &Source) -> bool {
    match source.content() {
        Content::Numbers => {
            source.unscreened_numbers().ok().is_none_or(|values| values.iter().all(|x| x.is_nan() || x.fract() == 0.0))
        }
        content => content == Content::Labels,
    }
}

/// The column of a subject's key that repeats. A place's key is not taken: it may be a confounder.
pub fn subject_key(table: &Table, is_free: impl Fn(usize) -> bool) -> Result<Option<usize>, TableError> {
    let named = table.names().iter().enumerate().filter_map(|(index, name)| Some((key_of(name)?, index)));
    let mut named: Vec<_> = named.filter(|&(kind, index)| kind != KeyOf::Place && is_free(index)).collect();
    named.sort_unstable();
    for (kind, index) in named.into_iter().take(4) {
        let source = Source::load(table, &[index])?.remove(0);
        let rows = table.row_count() - source.gap_count();
        let keys = if has_whole_values(&source) { source.keys().labels.len() } else { rows };
        let (are_small, are_many) = (rows <= ROWS_PER_SUBJECT * keys, keys >= MANY_SUBJECTS);
        let fits = if kind == KeyOf::Subject { are_small || are_many } else { are_small && are_many };
        if keys < rows && keys >= FEWEST_SUBJECTS && fits {
            return Ok(Some(index));
        }
    }
    Ok(None)
}

/// Columns that could be clusters, each with the code of every one of `rows`.
pub fn possible_clusters(table: &Table, rows: &[u32]) -> Vec<(String, Vec<u32>)> {
    let is_small = cell_count(table.row_count(), table.names().len()) <= SMALL_CELLS;
    let is_named = |index: usize| key_of(&table.names()[index]).is_some();
    let tried: Vec<usize> = (0..table.names().len()).filter(|&index| is_small || is_named(index)).collect();
    let grouping = |source: &Source| {
        let is_likely = source.content() == Content::Labels || (is_named(source.index) && has_whole_values(source));
        let (levels, is_complete) = is_likely.then(|| source.levels_up_to(rows.len() / 2))?;
        let code = |&row: &u32| {
            Some(levels.codes[row as usize]).filter(|&code| code != GAP).unwrap_or(levels.labels.len() as u32)
        };
        (is_complete && levels.labels.len() >= FEWEST_CLUSTERS)
            .then(|| (source.full_name().to_owned(), rows.iter().map(code).collect()))
    };
    Source::load(table, &tried).unwrap_or_default().iter().filter_map(grouping).collect()
}

pub fn weight_notice(table: &Table, casting: &Casting) -> Option<Notice> {
    let is_weight = |name: &str| {
        let name = words(name).concat();
        let stem = ["weights", "weight", "wgt", "wt"].iter().find_map(|ending| name.strip_suffix(ending));
        stem.is_some_and(|stem| WEIGHT_STEMS.contains(&stem))
            || ["sw", "pw"].contains(&name.as_str())
            || ["wtmec", "wtint", "wtsaf", "wtfa", "wtss"].iter().any(|start| name.starts_with(start))
    };
    let names = table.names().iter().enumerate();
    let found: Vec<&String> =
        names.filter(|&(index, name)| is_weight(name) && !casting.is_spoken_for(index)).map(|(_, name)| name).collect();
    let message = format!(
        "{} is named like a survey's weight, but every row counted equally. If it is one, set \"sampling-weights\" to it.",
        listed(&found)
    );
    (!found.is_empty()).then(|| Notice::new("possible-weight", message))
}

fn is_named_like_a_time(name: &str) -> bool {
    let words = words(name);
    let has = |list: &[&str]| words.iter().any(|word| list.contains(&word.as_str()));
    let is_time = |word: &String| word.contains("time") && !word.contains("times") && word.len() <= 7;
    has(&TIME_WORDS)
        || words.iter().any(is_time)
        || (has(&TIME_UNITS) && (words.len() == 1 || has(&["to", "until", "os", "pfs"])))
}

/// Refuses to count events as if all rows had been followed alike, where a column shows that they were not: those with
/// an event have clearly shorter times, and some without one left before others had theirs.
pub fn check_follow_up(
    table: &Table,
    casting: &Casting,
    response: &Response,
    rows: &[u32],
    outcome: &str,
) -> Result<(), SampleError> {
    let named = table
        .names()
        .iter()
        .enumerate()
        .filter(|&(index, name)| is_named_like_a_time(name) && !casting.is_spoken_for(index));
    let sources = Source::load(table, &named.map(|(index, _)| index).collect::<Vec<_>>())?;
    let is_follow_up = |source: &&Source| {
        let Some(all) = source.unscreened_numbers().ok().filter(|_| source.content() == Content::Numbers) else {
            return false;
        };
        let [others, events] = [0.0, 1.0].map(|kind| {
            let own = (0..rows.len()).filter(|&at| response.is_seen(at) && response.values[at] == kind);
            Vec::from_iter(own.map(|at| all[rows[at] as usize]).filter(|time| !time.is_nan()))
        });
        let noise = (variance(&others) / others.len() as f64 + variance(&events) / events.len() as f64).sqrt();
        let mut distinct = sorted(events.clone());
        distinct.dedup();
        let leaves_early = extent(&others).0 < extent(&events).1 || casting.term(source.index).is_some();
        distinct.len() >= 5 && distinct[0] >= 0.0 && leaves_early && mean(&others) - mean(&events) > 3.0 * noise
    };
    let mut columns: Vec<String> =
        sources.iter().filter(is_follow_up).map(|source| source.full_name().to_owned()).collect();
    // As "dtime" goes with "death".
    let initial = |name: &str| name.chars().next().map(|letter| letter.to_ascii_lowercase());
    sort_by_number(&mut columns, |name| f64::from(initial(name) != initial(outcome)));
    if columns.is_empty() { Ok(()) } else { Err(SampleError::FollowUpIgnored { columns }) }
}
