//! Input past a limit is refused; input up to it is read.

use crate::support::*;
use postcal::table::{MAX_BYTES, MAX_FILE_COLUMNS, MAX_MODEL_COLUMNS, MAX_ROWS, ReadOptions, Table, TableError};

fn numbered_names(count: usize) -> String {
    (0..count).map(|column| format!("x{column}")).collect::<Vec<_>>().join(",")
}

#[test]
fn bytes_and_rows() {
    assert_eq!(read(vec![0; MAX_BYTES + 1]).err(), Some(TableError::TooManyBytes));
    let text = format!("a,y\n{}", "0,1\n".repeat(MAX_ROWS));
    let mut shares = Vec::new();
    let table = Table::read(text.as_bytes(), &ReadOptions::default(), &mut |share| shares.push(share)).unwrap();
    assert_eq!(table.row_count(), MAX_ROWS);
    assert!((10..30).contains(&shares.len()) && shares.is_sorted() && shares.last() == Some(&1.0));
    assert_refused(read(text + "0,1\n"), &["2,000,000"]);
}

#[test]
fn columns() {
    let wide = |count| study(&numbered_names(count), |row| vec![(row % 3).to_string(); count].join(","));
    assert_eq!(column_names(&select(wide(MAX_MODEL_COLUMNS), "*").unwrap()).len(), MAX_MODEL_COLUMNS);
    assert_refused(select(wide(MAX_MODEL_COLUMNS + 1), "*"), &["2,000"]);
    assert!(select(wide(MAX_MODEL_COLUMNS + 1), "x7").is_ok());
    assert_refused(read(format!("{}\n1,2\n", numbered_names(MAX_FILE_COLUMNS + 1))), &["100,000"]);
}

#[test]
fn categories_count_before_they_are_expanded() {
    let with_sites = |count: usize| -> String {
        "a,y,site\n".to_owned()
            + &(0..60_000).map(|row| format!("{},{row},s{}\n", row % 2, row % count)).collect::<String>()
    };
    assert_refused(select(with_sites(3000), "site"), &["2,000", "\"site\""]);
    assert_refused(select(with_sites(1000), "site"), &["60,000 rows", "999", "50,000,000"]);
}

#[test]
fn unused_columns_do_not_count() {
    let rows = format!("0,2{0}\n1,4{1}\n0,5{0}\n1,3{1}\n", ",0".repeat(498), ",1".repeat(498)).repeat(26_000);
    let table = read(format!("a,y,{}\n{rows}", numbered_names(498))).unwrap();
    assert_refused(table.select(&roles("*"), PLAIN), &["50,000,000"]);
    let selection = table.select(&roles("x497"), PLAIN).unwrap();
    assert_eq!(values(&selection).iter().map(|column| column[103_999]).collect::<Vec<_>>(), [1.0, 3.0, 1.0]);
}

#[test]
fn short_rows_under_a_wide_header_are_not_filled_out() {
    assert_refused(read(format!("{}\n{}", numbered_names(5000), "1,2\n".repeat(60_000))), &["134,217,728"]);
}
