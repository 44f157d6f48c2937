//! Different levels never merge, and slips of the keyboard do.

use crate::support::{read, select, study};
use postcal::table::{Levels, Table};

fn table(cells: &str) -> Table {
    read(format!("n;x\n{}", cells.split('|').map(|cell| format!("1.5;{cell}\n")).collect::<String>().repeat(5)))
        .unwrap()
}

fn levels(cells: &str) -> Levels {
    let table = table(cells);
    table.source(1).levels(&table.all_rows()).unwrap()
}

#[test]
fn real_differences_are_kept() {
    for cells in [
        "AA|Aa|aa",
        "AABB|AaBb|aabb",
        "A|a|B|b",
        "CDE|CDe|cde",
        "250|250.0|250.1|250.10",
        "007|7",
        "9007199254740992|9007199254740993",
    ] {
        let levels = levels(cells);
        assert_eq!(levels.labels.join("|"), cells);
        assert!(cells.split('|').enumerate().all(|(level, cell)| levels.position(cell) == Some(level)), "{cells}");
    }
    assert_eq!(levels("AA|Aa|aa").position("aA"), None);
}

#[test]
fn slips_are_merged() {
    let slips = [
        ("Male|male|MALE |Female", "Female|male"),
        ("No|no|YES|Yes", "no|Yes"),
        ("M|m|F|f", "f|m"),
        ("New York|new  york|Bern", "Bern|new york"),
        ("1|1.0|2.00|+2|10", "1|2|10"),
        ("Genève|Gene\u{300}ve|Bern", "Bern|Genève"),
    ];
    for (cells, labels) in slips {
        assert_eq!(levels(cells).labels.join("|"), labels);
    }
    assert_eq!((levels("1|2").position("2.0"), levels("no|yes").position(" YES")), (Some(1), Some(1)));
    let table = table("yes|Yes|YES|no|No|maybe");
    let (first, is_complete) = table.source(1).levels_up_to(2);
    assert_eq!((first.codes, is_complete), (vec![1, 1, 1, 0, 0], false));
}

#[test]
fn a_key_that_r_writes_with_an_exponent_is_the_same_key() {
    assert_eq!(table("99999|1e+05|100000").source(1).keys().labels, ["99999", "100000"]);
}

#[test]
fn keys_merge_only_across_unicode_forms() {
    let keys = table("Smith|smith|1|1.0|01|12345678901234567890|12345678901234567891|é|e\u{301}").source(1).keys();
    assert_eq!(keys.labels.join("|"), "1|1.0|01|12345678901234567890|12345678901234567891|Smith|smith|é");
    assert_eq!(keys.codes[..9], [5, 6, 0, 1, 2, 3, 4, 7, 7]);
}

#[test]
fn bands_of_a_number_rise() {
    let bands = [">50", "other", "5-20", "<5", "20-50"];
    let selection = select(study("size", |row| bands[row % 5].into()), "size").unwrap();
    let variable = &selection.observed.covariates.variables[0];
    let levels = selection.observed.covariates.measures_of(variable).filter_map(|measure| measure.level);
    assert_eq!(Vec::from_iter(levels), ["<5", "5-20", "20-50", ">50", "other"]);
}
