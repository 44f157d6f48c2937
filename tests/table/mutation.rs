//! Damaged files give a sample of finite numbers or a refusal, and never a panic.

use crate::support::*;
use postcal::sample::Roles;
use postcal::table::{ReadOptions, write_rows};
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
    assert!(write_rows(bytes, &ReadOptions::default(), &[0], &[("weight", &[1.0])]).is_ok());
    let Ok(selection) = table.select(&Roles { squares: names("income"), ..roles("*") }) else { return false };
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
    for (name, count) in [("csv", 6000), ("xls", 2000), ("xlsx", 300)] {
        let original = fixture(&format!("workbooks/clinic.{name}"));
        try_mutations(count, |random| {
            let mut bytes = original.clone();
            mutate(&mut bytes, random);
            bytes
        });
    }
}

/// A checksum stops most damage to an archive, so this goes into its parts.
#[test]
fn damaged_parts() {
    for name in ["xlsx", "xlsb", "ods"] {
        let original = unzip(&fixture(&format!("workbooks/clinic.{name}")));
        try_mutations(700, |random| {
            let mut parts = original.clone();
            mutate(&mut parts[random.random_range(0..original.len())].1, random);
            zip(&parts)
        });
    }
}

/// Rows that end in a lone carriage return are read one by one, and others in blocks.
#[test]
fn blocks_agree_with_rows() {
    let original = fixture("cases/identifier_columns.csv");
    let outcome = |text: &str| {
        let selection = select(text, "x1,x2").map_err(|error| error.to_string())?;
        Ok::<_, String>((values(&selection).concat(), selection.notices))
    };
    for seed in 0..600 {
        let mut bytes = original.clone();
        mutate(&mut bytes, &mut Xoshiro256PlusPlus::seed_from_u64(seed));
        let text = String::from_utf8_lossy(&bytes).replace('\r', "");
        for ending in ["\n", "\r\n"] {
            assert!(outcome(&text.replace('\n', ending)) == outcome(&text.replace('\n', "\r")), "seed {seed}");
        }
    }
}
