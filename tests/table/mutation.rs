//! Damaged files give a sample of finite numbers or a refusal, and never a panic.

use crate::support::*;
use postcal::sample::roles::SQUARES;
use postcal::table::write_rows;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

const SNIPPETS: [&str; 20] = [
    "\"",
    ",",
    ";",
    "\t",
    "\n",
    "\r",
    "\0",
    " ",
    "-",
    ".",
    "e999",
    "NA",
    "%",
    "é",
    "\u{feff}",
    ":",
    "/",
    "Total",
    "99999999999",
    "\"\"",
];

fn mutate(bytes: &mut Vec<u8>, random: &mut Xoshiro256PlusPlus) {
    for _ in 0..random.random_range(1..4) {
        let start = random.random_range(0..=bytes.len());
        let end = bytes.len().min(start + random.random_range(1..5));
        match random.random_range(0..20) {
            0 => bytes.truncate(start),
            1..4 => drop(bytes.drain(start..end)),
            4..10 => drop(bytes.splice(start..start, SNIPPETS[random.random_range(0..SNIPPETS.len())].bytes())),
            10..13 => bytes[start..end].fill([0, 0xff][random.random_range(0..2)]),
            _ => bytes[start..end].iter_mut().take(1).for_each(|byte| *byte = random.random()),
        }
    }
}

/// Whether the file gave a sample.
fn survives(bytes: &[u8]) -> bool {
    let Ok(table) = read(bytes) else { return false };
    assert_eq!(table.preview().rows, table.row_count());
    assert!(write_rows(&table, &[0], &[("weight", &[1.0])]).ends_with(b"\n"));
    let Ok(selection) = table.select(&with(roles("*"), SQUARES, "income"), PLAIN) else { return false };
    for column in values(&selection) {
        assert!(column.len() == selection.used_rows.len() && column.iter().all(|value| value.is_finite()));
    }
    true
}

fn try_mutations(count: u64, damaged: impl Fn(&mut Xoshiro256PlusPlus) -> Vec<u8>) {
    let survivors = (0..count).filter(|&seed| survives(&damaged(&mut Xoshiro256PlusPlus::seed_from_u64(seed)))).count();
    assert!(0 < survivors && survivors < count as usize, "both outcomes should be exercised");
}

#[test]
fn damaged_bytes() {
    let original = fixture("workbooks/clinic.csv");
    try_mutations(3000, |random| {
        let mut bytes = original.clone();
        mutate(&mut bytes, random);
        bytes
    });
}

/// The shortcut for plain lines agrees with the tokeniser, to which a last cell with a doubled quote sends every line.
#[test]
fn plain_lines_are_split_as_the_tokeniser_splits_them() {
    const CELLS: [&str; 12] =
        ["1", "-2.50", "007", "", " 3 ", "\"4\"", "\"\"", "é", "NA", "\"a, b\"", "5'1\"", "1.2345678901234567e-5"];
    for seed in 0..200 {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
        let (width, ending) = (random.random_range(1..40), ["\n", "\r\n", "\r"][seed as usize % 3]);
        let mut line = |row| {
            (0..width).fold(format!("{row},{row}"), |line, _| line + "," + CELLS[random.random_range(0..CELLS.len())])
        };
        let lines: Vec<String> = (0..30).map(&mut line).collect();
        let written = |last: &str| {
            let header: String = (0..width + 2).map(|column| format!("x{column},")).collect();
            let body: String = lines.iter().map(|line| format!("{line},{last}{ending}")).collect();
            String::from_utf8(write_rows(&read(format!("{header}z{ending}{body}")).unwrap(), &[], &[])).unwrap()
        };
        assert_eq!(written("\"p\"\"q\"").replace("\"p\"\"q\"", "pq"), written("pq"), "seed {seed}");
    }
}
