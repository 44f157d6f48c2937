//! From a table and roles to a checked sample.

use crate::support::*;
use postcal::sample::roles::{CATEGORICAL, OUTCOME, SCORE, SQUARES, TREATED, TREATMENT};
use postcal::sample::{Roles, SampleError, Selection};
use postcal::table::{ColumnKind, NHEFS};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use std::rc::Rc;

fn case(name: &str, roles: &Roles) -> Result<Selection, SampleError> {
    read(fixture(&format!("cases/{name}.csv")))?.select(roles, PLAIN)
}

fn variable_names(selection: Selection) -> Vec<String> {
    selection.observed.covariates.variables.iter().map(|variable| variable.name.clone()).collect()
}

fn cycle(cells: &'static [&str]) -> impl Fn(usize) -> String {
    |row| cells[row % cells.len()].to_owned()
}

#[test]
fn nhefs_has_the_textbook_sample() {
    let roles = with(with(roles("sex,race"), TREATMENT, "qsmk"), OUTCOME, "wt82_71");
    let roles =
        with(with(roles, CATEGORICAL, "education,exercise,active"), SQUARES, "age,smokeintensity,smokeyrs,wt71");
    let selection = read(NHEFS).unwrap().select(&roles, PLAIN).unwrap();
    let observed = &selection.observed;
    assert_eq!((selection.rows_read, observed.row_count(), observed.arms.size(1)), (1629, 1566, 403));
    assert_eq!(observed.covariates.columns.len(), 2 + 4 + 2 + 2 + 8);
    let totals = observed.arms.totals(&observed.response.values);
    // Hernán and Robins' crude difference.
    assert!((totals[1] / 403.0 - totals[0] / 1163.0 - 2.5406).abs() < 1e-4);
}

#[test]
fn the_same_sample_in_two_spellings() {
    let named = case("treatment_1_2", &with(roles("x1,x2"), TREATED, "1.0")).unwrap();
    assert_eq!(values(&named).iter().map(|column| column[0]).collect::<Vec<_>>(), [0.0, 1.031, 1.18, 0.344]);
    assert_eq!(named.observed.arms.labels, ["2", "1"]);
    assert!(values(&case("treatment_yes_no", &roles("X1, x2 ")).unwrap()) == values(&named));
}

#[test]
fn faulty_cases_are_refused_with_cause_and_remedy() {
    let plain = roles("x1,x2");
    assert_refused(case("treatment_1_2", &plain), &["set \"treated\" to 1 or 2"]);
    assert_refused(case("treatment_1_2", &with(plain.clone(), TREATED, "3")), &["\"3\"", "\"1\", \"2\""]);
    assert_refused(case("treatment_three_values", &plain), &["\"9\"", "row 9"]);
    assert_refused(case("two_treated", &plain), &["2 treated", "at least 10"]);
    assert_refused(case("text_in_number_column", &plain), &["\"x2\"", "<0.5", "row 59"]);
    assert_refused(case("score_0_to_100", &with(roles(""), SCORE, "p")), &["between 0 and 1", "row 2"]);
}

#[test]
fn rows_without_an_outcome_are_dropped_and_counted() {
    let selection = case("missing_outcomes", &roles("x1,x2")).unwrap();
    assert_eq!((selection.used_rows.len(), notice_codes(&selection)), (296, vec!["rows-dropped"]));

    let text = study("p", |row| if row == 3 { "#n/a".into() } else { "75.1%".into() });
    let selection = read(text).unwrap().select(&with(roles("*"), SCORE, "p"), PLAIN).unwrap();
    assert_eq!(selection.used_rows[2..4], [2, 4]);
    assert_eq!(selection.supplied(&SCORE), Some(&[0.751; 23][..]));
}

#[test]
fn missing_covariates_keep_their_rows() {
    let selection = select(study("x,site", cycle(&["1,b", "NA,.", "8.5,a", "2, a "])), "*").unwrap();
    assert_eq!(column_names(&selection), ["x", "x (missing)", "site = b", "site (missing)"]);
    let first_rows: Vec<&[f64]> = values(&selection)[2..].iter().map(|column| &column[..4]).collect();
    assert_eq!(first_rows, [[1.0, 2.0, 8.5, 2.0], [0.0, 1.0, 0.0, 0.0], [1.0, 0.0, 0.0, 0.0], [0.0, 1.0, 0.0, 0.0]]);
    let category = &selection.observed.covariates.variables[1];
    assert_eq!((&category.levels, category.dummies()), (&names("a,b"), Some(2..4)));
    assert_eq!(notice_codes(&selection), ["missing-covariate"]);
}

#[test]
fn known_pairs_need_no_help() {
    for [control, treated] in [["0.0", "1.0"], ["FALSE", "True"], ["No", "YES"], ["control", " Treated"]] {
        let rows: String =
            (0..24).map(|row| format!("{},{}\n", [control, treated][row % 2], ["no", "no", "yes"][row % 3])).collect();
        let selection = select(format!("a,y\n{rows}"), "").unwrap();
        assert_eq!(selection.observed.arms.indicator(1)[..2], [0.0, 1.0]);
        assert_eq!(selection.observed.response.values[..3], [0.0, 0.0, 1.0]);
    }
}

#[test]
fn star_leaves_out_keys_and_nothing_else() {
    let selection = case("identifier_columns", &roles("*")).unwrap();
    assert_eq!((column_names(&selection), notice_codes(&selection)), (vec!["x1", "x2"], vec!["identifier-column"]));

    let cells = |row: usize| {
        let (shuffled, rising) = (row * 7 % 24 + 100, row * row + 5);
        let rare = if row == 3 { "yes" } else { "" };
        format!("{row},{shuffled},{rising},{rising:05},{rising},2024-01-{:02},{rare},", row + 1)
    };
    let text = study("Unnamed: 0,order,patient_id,code,income,visit,flag,blank", cells);
    assert_eq!(variable_names(select(&text, "*").unwrap()), ["income", "visit", "flag"]);
    assert_eq!(variable_names(select(&text, "order,*").unwrap()), ["order", "income", "visit", "flag"]);
    assert_refused(select(&text, "blank"), &["\"blank\"", "no values"]);
    assert_refused(case("identifier_columns", &roles("key")), &["\"key\"", "every row"]);
}

#[test]
fn a_measurement_that_is_mostly_text_is_not_a_category() {
    let text = study("x", |row| if row < 13 { "<5".into() } else { format!("{row}.5") });
    assert_refused(select(text, "x"), &["<5", "row 2"]);
    let counts = study("x", cycle(&["10", "2", "1", "3+"]));
    assert_refused(select(&counts, "x"), &["3+", "categorical"]);
    let selection = read(counts).unwrap().select(&with(roles(""), CATEGORICAL, "x"), PLAIN).unwrap();
    assert_eq!(column_names(&selection), ["x = 2", "x = 10", "x = 3+"]);
}

#[test]
fn squares_are_centred() {
    let table = read(study("t", cycle(&["1700000000000", "1700000000002", "1700000000004"]))).unwrap();
    let selection = table.select(&with(roles(""), SQUARES, "t"), PLAIN).unwrap();
    assert_eq!(values(&selection)[3][..3], [4.0, 0.0, 4.0]);
    assert!(Rc::ptr_eq(&selection.observed.covariates.columns[0].values, &table.numbers("t").unwrap()));
}

#[test]
fn values_that_cannot_be_computed_with_are_refused_only_when_used() {
    for (cell, cause) in [("-Inf", "infinite"), ("1e999", "infinite"), ("1e200", "too large"), ("1e-200", "too small")]
    {
        let text = study("x", |row| if row == 5 { cell.into() } else { "0".into() });
        assert_refused(select(&text, "x"), &["\"x\"", "row 7", cause]);
        assert!(select(&text, "").is_ok());
    }
    let table = read(study("same,state", cycle(&["4,alive", "4,dead"]))).unwrap();
    assert_refused(table.select(&with(roles(""), OUTCOME, "same"), PLAIN), &["4 in every row"]);
    assert_refused(table.select(&with(roles(""), OUTCOME, "state"), PLAIN), &["alive", "\"event\""]);
    assert_refused(table.select(&with(roles(""), TREATMENT, "same"), PLAIN), &["one value"]);
}

#[test]
fn names_are_matched_kindly_but_never_guessed() {
    let text = study("Weight kg,dose,Dose,twin,twin", |row| format!("{},1,2,3,4", row % 5));
    assert_eq!(values(&select(&text, "weight KG,Dose").unwrap())[3][0], 2.0);
    assert_refused(select(&text, "wieght_kg"), &["Did you mean \"Weight kg\""]);
    assert_refused(select(&text, "DOSE"), &["More than one"]);
    assert_refused(select(&text, "*"), &["More than one", "twin"]);
    assert_refused(select(&text, "Y"), &["\"outcome\" and \"covariates\""]);
    assert_refused(read(&text).unwrap().select(&Roles::default(), PLAIN), &["Choose the \"treatment\""]);
}

#[test]
fn the_preview_gives_kinds_gaps_and_problems() {
    let cells = |row: usize| {
        format!(
            "K{row},{},2024-01-0{},,{}",
            cycle(&["b", "A", "c", "NA"])(row),
            row % 3 + 1,
            cycle(&["1", "2", "?"])(row)
        )
    };
    let text = study("key,site,day,blank,lab", cells);
    let preview = read(&text).unwrap().preview();
    use ColumnKind::*;
    let kinds: Vec<_> = preview.columns.iter().map(|column| column.kind).collect();
    assert_eq!(kinds, [Binary, Number, Identifier, Category, Date, Empty, Mixed]);
    let site = &preview.columns[3];
    assert_eq!((site.missing, &site.levels, &site.examples), (6, &names("A,b,c"), &names("b,A,c,NA,b")));
    for column in &preview.columns[2..] {
        assert_eq!(column.problem, select(&text, &column.name).err().map(|error| error.to_string()));
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn coding_does_not_depend_on_the_order_of_rows(order in Just((0..24).collect::<Vec<usize>>()).prop_shuffle()) {
        let text = study("id,x,site", |row| format!("{row},{},{}", cycle(&["1", "", "7.5", "3"])(row), cycle(&["b", "B", "a", "", "c"])(row)));
        let lines: Vec<&str> = text.lines().collect();
        let shuffled = order.iter().fold(lines[0].to_owned(), |text, &row| text + "\n" + lines[row + 1]);
        let (original, shuffled) = (select(&text, "*").unwrap(), select(shuffled, "*").unwrap());
        prop_assert_eq!(column_names(&original), column_names(&shuffled));
        for (original, shuffled) in values(&original).into_iter().zip(values(&shuffled)) {
            prop_assert_eq!(order.iter().map(|&row| original[row]).collect::<Vec<_>>(), shuffled);
        }
    }
}
