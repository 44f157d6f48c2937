//! Text files as people save them give the clean file's numbers, or a refusal that names the cause.

use crate::support::*;
use postcal::table::{ReadOptions, Table, TableError};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

/// The cells as a column `x`, beside a column that says nothing of the decimal mark.
fn column(delimiter: char, cells: &[&str]) -> Result<Vec<f64>, TableError> {
    let rows: String = cells.iter().map(|cell| format!("7{delimiter}{cell}\n")).collect();
    Ok(read(format!("n{delimiter}x\n{rows}"))?.numbers("x")?.to_vec())
}

/// Each line's cells through `change`, joined by `delimiter`.
fn respell(text: &str, delimiter: &str, change: impl Fn(&str) -> String) -> String {
    text.lines().map(|line| line.split(',').map(&change).collect::<Vec<_>>().join(delimiter) + "\n").collect()
}

#[test]
fn every_layout_gives_the_clean_values() {
    let clean = String::from_utf8(fixture("cases/clean.csv")).unwrap();
    let (header, body) = clean.split_once('\n').unwrap();
    let numbered = |header: &str| -> String {
        header.to_owned() + &body.lines().zip(1..).map(|(line, row)| format!("\n\"{row}\",{line}")).collect::<String>()
    };
    let variants = [
        ("CRLF", clean.replace('\n', "\r\n")),
        ("CR", clean.replace('\n', "\r")),
        ("doubled CR", clean.replace('\n', "\r\r\n")),
        ("no last line end", clean.trim_end().to_owned()),
        ("BOM and Ctrl-Z", format!("\u{feff}{clean}\u{1a}")),
        ("tabs", clean.replace(',', "\t")),
        ("bars", clean.replace(',', "|")),
        ("spaces", clean.replace(',', "  ")),
        ("padding", respell(&clean, ",", |cell| format!(" {cell}\u{a0}"))),
        ("quotes", respell(&clean, ",", |cell| format!("\"{cell}\""))),
        ("decimal commas", respell(&clean, ";", |cell| cell.replace('.', ","))),
        ("quoted decimal commas", respell(&clean, ",", |cell| format!("\"{}\"", cell.replace('.', ",")))),
        ("Unicode minus", clean.replace('-', "−")),
        ("sep line", format!("sep=;\n{}", clean.replace(',', ";"))),
        ("upper case", clean.to_uppercase()),
        ("title", format!("Cohort study, wave 2, final, checked, twice\nExported:,2024-05-03\n\n{clean}")),
        ("comments", format!("# made by a script\n{header}\n# first site\n{body}")),
        ("units", format!("{header}\nkg,cm,-,-,mmHg\n{body}")),
        ("empty rows", format!("\n,,,,\n{}", clean.replace('\n', "\n,,,,\n\n"))),
        ("empty columns", respell(&clean, ",", |cell| format!(",{cell},"))),
        ("trailing commas", format!("{header}\n{}", body.replace('\n', ",\n"))),
        ("totals and notes", format!("{clean}Total,1.5,2,140,9\n\nSource: registry, 2020\n")),
        ("code fence", format!("```csv\n{clean}```\n")),
        ("row names", numbered(header)),
        ("row names under an empty name", numbered(&format!("\"\",{header}"))),
        (
            "repeated header",
            clean.replacen(body.lines().nth(99).unwrap(), &format!("{header}\n{}", body.lines().nth(99).unwrap()), 1),
        ),
    ];
    // The standard library's parser gives the right values.
    let expected = |index| body.lines().map(|line| line.split(',').nth(index).unwrap().parse().unwrap()).collect();
    let expected: [Vec<f64>; 5] = [3, 4, 0, 1, 2].map(expected);
    for (name, text) in variants {
        let selection = select(text, "*").unwrap_or_else(|error| panic!("{name}: {error}"));
        assert!(values(&selection) == expected, "{name}");
    }
}

#[test]
fn what_is_skipped_is_reported_and_data_is_never_skipped() {
    let text = study("x", |row| (row % 5).to_string());
    let selection = select(format!("Title\n{text}Total,80,46\n"), "x").unwrap();
    assert!(selection.notices[0].message.contains("from row 27 (\"Total,80,46\")"));

    let grades: String =
        (0..25).map(|row| format!("{},{},{row}\n", ["average", "good", "poor"][row % 3], row % 2)).collect();
    assert_eq!(read(format!("grade,a,y\n{grades}")).unwrap().row_count(), 25);
}

#[test]
fn numbers_in_every_spelling() {
    let spellings = [
        ("75.1%", 0.751),
        ("75,1 %", 0.751),
        ("$1,234.50", 1234.5),
        ("-$5", -5.0),
        ("$-5", -5.0),
        ("($5.25)", -5.25),
        ("1.234,5 €", 1234.5),
        ("1 234 567", 1_234_567.0),
        ("1'234.5", 1234.5),
        ("12,34,567", 1_234_567.0),
        ("EUR 12", 12.0),
        ("+3", 3.0),
        ("−2.5", -2.5),
        ("5-", -5.0),
        (".5", 0.5),
        ("1,5E-3", 0.0015),
        ("1e+3", 1000.0),
        ("－１．７５", -1.75),
        ("'007", 7.0),
        ("=\"007\"", 7.0),
        ("8\0", 8.0),
    ];
    for (cell, value) in spellings {
        assert_eq!(column('\t', &[cell, "0", "0"]), Ok(vec![value, 0.0, 0.0]), "{cell}");
    }
    for cell in ["1,23,4", "1.2.3", "5 kg", "1-2", "--1", "1e", "#DIV/0!", "-", "%", "12 34"] {
        assert_refused(column('\t', &["1", cell, "2"]), &[cell, "row 3", "not a number"]);
    }
}

#[test]
fn the_decimal_mark_comes_from_the_column_then_the_file_then_the_user() {
    assert_eq!(column(';', &["1,234", "0,5"]), Ok(vec![1.234, 0.5]));
    assert_eq!(column(';', &["1,234", "2,000,000"]), Ok(vec![1234.0, 2e6]));
    assert_eq!(column(',', &["1.234", "5.678"]), Ok(vec![1.234, 5.678]));
    assert_eq!(*read("x;w\n1.234;0,5\n12;1,25\n").unwrap().numbers("x").unwrap(), [1234.0, 12.0]);
    assert_refused(column(';', &["12", "1,234"]), &["\"x\"", "1,234", "row 3", "\"decimal\""]);
    assert_refused(column(';', &["1,5", "1.234", "0.5"]), &["1.234", "\"decimal\""]);
    assert_refused(read("x,picks\n1.234,\"1,2\"\n5.678,\"2,3\"\n").unwrap().numbers("x"), &["1.234", "\"decimal\""]);
    for (decimal, value) in [(',', 1.234), ('.', 1234.0)] {
        let options = ReadOptions { decimal: Some(decimal), ..ReadOptions::default() };
        assert_eq!(Table::read(b"n;x\n1;1,234\n2;5\n", &options, &mut |_| {}).unwrap().numbers("x").unwrap()[0], value);
    }
    let mut late = vec!["1,234"; 3000];
    late.push("0,5");
    assert_eq!(column(';', &late).unwrap()[0], 1.234);
}

#[test]
fn dates_are_spreadsheet_serial_numbers() {
    // Python: (date(2024, 2, 29) - date(1899, 12, 30)).days is 45351, and 2024-03-01 follows it.
    let spellings = [
        ["2024-02-29", "2024-03-01"],
        ["29Feb2024", "01MAR2024:00:00:00"],
        ["2024/2/29", "2024/3/1"],
        ["29/02/2024", "01/03/2024"],
        ["2/29/24", "3/1/24"],
        ["29.02.2024", "1.3.2024"],
        ["29-Feb-24", "01-Mar-24"],
        ["February 29, 2024", "Fri, 1st March 2024"],
        ["2024-02-29T00:00:00Z", "2024-03-01T02:00:00+02:00"],
        ["2/29/2024 12:00 AM", "3/1/2024 0:00"],
        ["45351", "45352"],
    ];
    for cells in spellings {
        assert_eq!(column('\t', &cells), Ok(vec![45351.0, 45352.0]), "{cells:?}");
    }
    assert_eq!(column('\t', &["2024-02-29 6:00 PM", "1899-12-30"]), Ok(vec![45351.75, 0.0]));
    assert_refused(column('\t', &["01/02/2024", "03/04/2024"]), &["01/02/2024", "row 2", "year-month-day"]);
    assert_refused(column('\t', &["24-01-05", "23-11-30"]), &["24-01-05", "year-month-day"]);
    assert_refused(column('\t', &["2023-02-28", "2023-03-01", "2023-02-29"]), &["2023-02-29", "row 4"]);
    assert!(select(study("unused", |_| "01/02/2024".into()), "").is_ok());
}

#[test]
fn broken_files_are_refused_with_the_place() {
    let text = study("x", |row| format!("{}", row % 3));
    let with_row = |row: &str| text.replacen("1,3.5,0\n", &format!("{row}\n"), 1);
    assert_refused(read(with_row("1,3.5")), &["Row 5", "(2)", "(3)"]);
    assert_refused(read(with_row("1,3,5,0")), &["Row 5", "(4)", "1,3,5,0"]);
    assert_refused(read(with_row("1,\"3.5,0")), &["quote", "row 5"]);
    assert_refused(read(format!("\"{text}")), &["quote", "row 1"]);
    assert_refused(read(text.split_once('\n').unwrap().1), &["Row 1", "names"]);
    assert_refused(read((0..128).cycle().take(9999).collect::<Vec<u8>>()), &["not a table"]);
    for empty in ["", " \n\n", "a,y\n", "\u{feff}"] {
        assert_eq!(read(empty).err(), Some(TableError::Empty));
    }
}

#[test]
fn a_writer_may_leave_off_empty_last_cells() {
    let text = study("note", |row| if row % 4 == 0 { "seen".into() } else { String::new() }).replace(",\n", "\n");
    assert_eq!(read(text).unwrap().preview().columns[2].missing, 18);
    let sites = "North East,yes,2.5,seen\n".to_owned() + &"South West,no,1.5\n".repeat(5);
    assert_eq!(read(format!("site,a,y,note\n{}", sites.repeat(4))).unwrap().row_count(), 24);
}

#[test]
fn rows_are_numbered_as_a_spreadsheet_shows_them() {
    let filler = "1,2,ok\n".repeat(30_000);
    let text = format!("Title\n\nw,x,note\n1,2,\"two\nlines\"\n\n{filler},,\n{filler}1,oops,ok\n{filler}");
    assert_refused(read(text).unwrap().numbers("x"), &["oops", "row 60007"]);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 200, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn plain_numbers_match_the_standard_library(
        cells in prop::collection::vec("-?[0-9]{1,19}(\\.[0-9]{1,19})?(e-?[0-9])?|-?[0-9]{1,7}\\.[0-9]{1,8}", 2..60),
    ) {
        let expected: Vec<f64> = cells.iter().map(|cell| cell.parse().unwrap()).collect();
        for quote in ["", "\""] {
            let cells: Vec<String> = cells.iter().map(|cell| format!("{quote}{cell}{quote}")).collect();
            prop_assert_eq!(&column(',', &cells.iter().map(String::as_str).collect::<Vec<_>>()).unwrap(), &expected);
        }
    }
}

#[test]
fn a_last_category_named_like_a_total_is_data() {
    for (last, rows) in [(&["average"][..], 2), (&["Max", "median"], 9), (&["total"], 49)] {
        let group = |name: &&str| format!("{name},1,2\n").repeat(rows);
        let text: String = ["poor", "good"].iter().chain(last).map(group).collect();
        assert_eq!(read(format!("health,a,y\n{text}")).unwrap().row_count(), rows * (2 + last.len()));
    }
}

#[test]
fn a_chosen_decimal_mark_yields_to_a_column_that_proves_the_other() {
    let options = ReadOptions { decimal: Some(','), ..ReadOptions::default() };
    for early_rows in [1, 3000] {
        let text = format!("x;y\n{}9,431;0.978\n", "9,431;1.061\n".repeat(early_rows));
        let table = Table::read(text.as_bytes(), &options, &mut |_| {}).unwrap();
        assert_eq!(["x", "y"].map(|name| table.numbers(name).unwrap()[0]), [9.431, 1.061]);
    }
}

#[test]
fn max_is_a_name_unless_its_row_holds_the_maxima() {
    let people: String = (0..24).map(|row| format!("p{row},{},{row}\n", row % 2)).collect();
    for (last, rows) in
        [("Max,1,7\n", 25), ("Min,0,7\nMax,1,23\n", 25), ("Max,1,23\n", 24), ("Min,0,0\nMean,0.5,11.5\n", 24)]
    {
        assert_eq!(read(format!("name,a,y\n{people}{last}")).unwrap().row_count(), rows, "{last}");
    }
}

#[test]
fn a_column_answers_to_its_name_in_either_row_of_the_header() {
    let body: String = (0..24).map(|row| format!("{},{row},1,2\n", row % 2)).collect();
    let headers = [
        ("a,y,About you,\nResponse,Response,age,sex", ["a", "y", "age", "sex"]),
        ("a,y,Q1,Q2\nArm,Outcome,Your age,Your sex", ["Arm", "y", "Your age", "Q2"]),
        ("a,y,Baseline,\n,,age,sex", ["a", "y", "age", "sex"]),
        ("a,y,age,\n,,,sex", ["a", "y", "age", "sex"]),
        ("Arm,,Baseline,\na,y,age,sex", ["Arm", "y", "Baseline", "sex"]),
    ];
    for (header, names) in headers {
        let table = read(format!("{header}\n{body}")).unwrap();
        assert_eq!(
            (names.map(|name| table.find(name).ok()), table.row_count()),
            ([0, 1, 2, 3].map(Some), 24),
            "{header}"
        );
    }
}

#[test]
fn quotes_inside_a_cell_are_text() {
    let heights = "5'10\",1,\"a, b\"\n6'1\",2, \"c \"\"d\"\"\"\n\"Big\" Joe,3,e\n".repeat(9);
    let columns = read(format!("height,n,note\n{heights}")).unwrap().preview().columns;
    assert_eq!(columns[0].examples[..3], ["5'10\"", "6'1\"", "\"Big\" Joe"]);
    assert_eq!(columns[2].examples[..3], ["a, b", "c \"d\"", "e"]);
}

#[test]
fn units_that_differ_within_a_column_are_refused() {
    assert_refused(column('\t', &["50", "50%", "7"]), &["50%", "row 3", "percent"]);
    assert_refused(column('\t', &["$5", "7", "€5"]), &["$5", "currency"]);
    assert_refused(column('\t', &["2:02", "31:15"]), &["2:02", "duration"]);
    assert_eq!(column('\t', &["$5", "7"]), Ok(vec![5.0, 7.0]));
}
