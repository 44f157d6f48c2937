//! Codes for gaps are gaps once declared, and refused until then.

use crate::support::assert_refused;
use postcal::notice::Refusal;
use postcal::table::{ReadOptions, Table, TableError};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use rand_distr::{Distribution, LogNormal, Normal, Poisson};

/// The cells as `x`, beside a column `w` of 99s and 100s.
fn numbers(cells: &[String], codes: &[&str]) -> Result<Vec<f64>, TableError> {
    let rows: String = cells.iter().zip(0..).map(|(cell, row)| format!("{},{cell}\n", 99 + row % 2)).collect();
    let options =
        ReadOptions { missing_codes: codes.iter().map(|&code| code.into()).collect(), ..ReadOptions::default() };
    let table = Table::read(format!("w,x\n{rows}").as_bytes(), &options, &mut |_| {})?;
    assert_eq!(table.source(0).gap_count() > 0, codes.contains(&"99"));
    Ok(table.source(1).numbers()?.to_vec())
}

fn range_and(low: i32, high: i32, extra: &str) -> Vec<String> {
    (low..=high)
        .cycle()
        .take(200)
        .map(|value| value.to_string())
        .chain(extra.split_whitespace().map(String::from))
        .collect()
}

#[test]
fn a_code_far_from_the_other_values_is_refused() {
    let cases = [
        (0, 1, "9", "9"),
        (1, 5, "9", "9"),
        (1, 7, "9 9 9", "9"),
        (1, 2, "7 9", "9"),
        (18, 65, "99 99 99", "99"),
        (0, 10, "97 98 99", "99"),
        (50, 120, "999.9", "999.9"),
        (0, 150, "-9", "-9"),
        (20, 60, "-1 -1 -1", "-1"),
        (-3, 3, "-99 999", "999"),
        (0, 20, "77 88", "88"),
    ];
    for (low, high, extra, code) in cases {
        assert_refused(numbers(&range_and(low, high, extra), &[]), &[&format!("\"{code}\" in row 20"), "x=none"]);
    }
}

#[test]
fn ordinary_values_pass() {
    for (low, high, extra) in [
        (0, 9, ""),
        (18, 99, ""),
        (18, 90, "99"),
        (-1, 1, ""),
        (-9, 9, ""),
        (0, 0, "3 6 9 9 9"),
        (0, 0, "99"),
        (0, 3, "8"),
    ] {
        assert!(numbers(&range_and(low, high, extra), &[]).is_ok(), "{low} to {high}, and {extra}");
    }
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    let refused = (0..900).filter(|trial| {
        let scale: f64 = random.random_range(0.5..30.0);
        let mut draw = || match trial % 3 {
            0 => Poisson::new(scale / 6.0).unwrap().sample(&mut random),
            1 => Normal::new(0.0, scale).unwrap().sample(&mut random).round(),
            _ => (scale * LogNormal::new(0.0, 1.0).unwrap().sample(&mut random)).round(),
        };
        numbers(&(0..100).map(|_| draw().to_string()).collect::<Vec<_>>(), &[]).is_err()
    });
    // Under one sample in a hundred ends by chance in a distant code.
    let count = refused.count();
    assert!(count < 9, "{count} were refused");
}

#[test]
fn each_remedy_answers_the_refusal() {
    let cells = range_and(0, 1, "99");
    let remedies = numbers(&cells, &[]).unwrap_err().remedies();
    assert!(numbers(&cells, &[&remedies[0].value]).unwrap()[200].is_nan());
    assert_eq!(numbers(&cells, &[&remedies[1].value]).unwrap()[200], 99.0);
    assert_eq!(numbers(&cells, &["none"]).unwrap()[200], 99.0);
    assert!(numbers(&cells, &["99"]).unwrap()[200].is_nan());
    assert_refused(numbers(&cells, &["z=99"]), &["z=99"]);
}

#[test]
fn words_and_the_marks_of_other_programs_are_gaps() {
    let values =
        numbers(&range_and(0, 5, "Unknown >=90 .a .z #NULL! \\N -99.0"), &["unknown", ">=90", "X=-99"]).unwrap();
    assert!(values[..200].iter().all(|value| value.is_finite()) && values[200..].iter().all(|value| value.is_nan()));
}
