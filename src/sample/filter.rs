//! Conditions such as `age >= 18`.

use super::SampleError;
use crate::table::{Content, GAP, MAX_MODEL_COLUMNS, Source, Table, is_one_of, trim};
use crate::words::{excerpt, listed};
use std::cmp::Ordering::{self, Equal, Greater, Less};

/// Each sign with the orderings that meet it. Those that start with another come before it.
const SIGNS: [(&str, &[Ordering]); 11] = [
    ("<=", &[Less, Equal]),
    (">=", &[Greater, Equal]),
    ("!=", &[Less, Greater]),
    ("<>", &[Less, Greater]),
    ("==", &[Equal]),
    ("≤", &[Less, Equal]),
    ("≥", &[Greater, Equal]),
    ("≠", &[Less, Greater]),
    ("=", &[Equal]),
    ("<", &[Less]),
    (">", &[Greater]),
];

/// Keeps the rows that meet the condition. A gap meets none but `= NA`.
pub fn keep_rows(table: &Table, condition: &str, rows: &mut Vec<u32>) -> Result<(), SampleError> {
    let refuse = |problem: String| SampleError::Condition { condition: condition.to_owned(), problem };
    let split = |(at, _)| {
        let (name, rest) = condition.split_at(at);
        SIGNS.iter().find_map(|&(sign, meets)| Some((trim(name), meets, trim(rest.strip_prefix(sign)?))))
    };
    let mut splits = condition.char_indices().filter_map(split);
    let known = splits.clone().find(|(name, ..)| table.has_column(name));
    let (name, meets, value) = known.or(splits.next()).ok_or_else(|| {
        refuse(
            "has none of the signs =, !=, <, <=, > and >=. Write it like age >= 18, with commas between conditions."
                .into(),
        )
    })?;
    let index = table.find(name).map_err(|cause| refuse(format!("names no column. {cause}")))?;
    let (source, value) = (Source::load(table, &[index])?.remove(0), value.trim_matches(['"', '\'']));
    let is_equality = meets.contains(&Less) == meets.contains(&Greater);
    // Labelled codes can be ordered.
    let is_number = source.content() != Content::Labels || (!is_equality && source.numbers().is_ok());
    if let Some(bound) = source.parse(value).filter(|_| is_number) {
        let values = if is_equality { source.unscreened_numbers()? } else { source.covariate_numbers()? };
        rows.retain(|&row| values[row as usize].partial_cmp(&bound).is_some_and(|order| meets.contains(&order)));
    } else if !is_equality {
        return Err(refuse(match source.content() {
            Content::Labels => "orders a column of categories. Compare them with = or !=.".into(),
            _ => format!("compares with \"{}\". Give a number, or a date as year-month-day.", excerpt(value)),
        }));
    } else {
        let levels = Some(source.levels_up_to(MAX_MODEL_COLUMNS))
            .filter(|found| found.1)
            .map_or_else(|| source.keys(), |found| found.0);
        let level =
            levels.position(value).map(|level| level as u32).or(is_one_of(value, &["NA", "missing"]).then_some(GAP));
        let level = level.ok_or_else(|| {
            refuse(format!(
                "names a value that \"{}\" does not have. Its values are {}.",
                source.name(),
                listed(&levels.labels)
            ))
        })?;
        let passes = |code: u32| if meets == [Equal] { code == level } else { code != level && code != GAP };
        rows.retain(|&row| passes(levels.codes[row as usize]));
    }
    if rows.is_empty() { Err(refuse("leaves no row. Loosen it, or take it out.".into())) } else { Ok(()) }
}
