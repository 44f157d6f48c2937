//! Each kind of troubled sample is named, and a sound one is not.

use crate::support::*;
use serde_json::{Value as Json, json};

fn textbook() -> Json {
    json!({"covariates": "*", "learner": "logistic", "folds": 1, "estimator": "hajek"})
}

/// The simulated rows, with a column `z` in the place of their score.
fn with_column(row_count: usize, cell: impl Fn(usize, &Row) -> String) -> Vec<u8> {
    let line = |(at, row): (usize, &Row)| format!("{},{},{},{},{}\n", row.x[0], row.x[1], cell(at, row), row.a, row.y);
    format!("x1,x2,z,a,y\n{}", simulate(row_count, 0).iter().enumerate().map(line).collect::<String>()).into_bytes()
}

fn message(report: &Json, code: &str) -> String {
    let notice = report["notices"].as_array().unwrap().iter().find(|notice| notice["code"] == code);
    notice.unwrap_or_else(|| panic!("no {code} in {}", report["notices"]))["message"].to_string()
}

fn refusal(file: &[u8]) -> String {
    try_ate(file, &textbook()).unwrap_err().to_string()
}

#[test]
fn sound_samples_get_no_notice() {
    let options = merged(&textbook(), &json!({"covariates": "x1,x2"}));
    for seed in 0..50 {
        let rows = simulate(400, seed);
        let coarse = |row: &Row| Row { x: row.x.map(f64::round), y: f64::from(row.y > 1.0), ..*row };
        for file in [csv(rows.iter().map(coarse)), csv(rows.clone())] {
            assert_eq!(ate(&file, &options)["notices"], json!([]), "seed {seed}");
        }
    }
}

#[test]
fn a_level_in_one_arm_is_named_even_if_it_has_no_column() {
    for level in ["A", "Z"] {
        let file =
            with_column(400, |at, row| if row.a == 0.0 && at % 5 == 0 { level } else { ["M", "N"][at % 2] }.into());
        let kept = ate(&file, &merged(&textbook(), &json!({"overlap": "extrapolate"})));
        assert!(message(&kept, "one-arm-level").contains(&format!("z = {level}")));
        assert!(
            message(&ate(&file, &textbook()), "restricted").contains(&format!("rows with z = {level} was treated"))
        );
    }
}

#[test]
fn a_copy_of_the_outcome_is_named() {
    let file = with_column(400, |_, row| format!("{:.3}", 2.2 * row.y));
    assert!(message(&ate(&file, &textbook()), "outcome-copy").contains("z"));
}

#[test]
fn repeated_rows_are_counted() {
    let rows = simulate(300, 0);
    let report = ate(&csv([&rows[..], &rows[..40]].concat()), &json!({"score": "p"}));
    assert!(message(&report, "repeated-rows").contains("40 rows"));
}

#[test]
fn a_covariate_that_gives_the_treatment_away_is_named() {
    let dose = with_column(400, |at, row| if row.a == 1.0 { (at % 7).to_string() } else { String::new() });
    assert!(refusal(&dose).contains("rows with z missing was treated"));
    let ward = with_column(400, |at, row| format!("ward {}", 2 * (at % 6) + row.a as usize));
    assert!(refusal(&ward).contains("\"z\""));
    let kept = try_ate(&ward, &merged(&textbook(), &json!({"overlap": "extrapolate"})));
    assert!(kept.unwrap_err().to_string().contains("\"z\" does so by itself"));
}

#[test]
fn measurements_typed_as_text_are_refused_unless_they_are_called_categories() {
    let cells: [fn(usize, &Row) -> String; 3] = [
        |at, _| format!("{}.{} kg", 50 + at / 10, at % 10),
        |at, _| format!("{}cm", 150 + at % 40),
        |at, _| format!("{}/{}", 110 + at % 20, 70 + at % 7),
    ];
    for cell in cells {
        assert!(refusal(&with_column(400, cell)).starts_with("Column \"z\" has"));
    }
    assert!(try_ate(&with_column(400, cells[1]), &merged(&textbook(), &json!({"categorical": "z"}))).is_ok());
}

#[test]
fn text_with_few_rows_to_a_value_is_a_key_or_a_thin_category() {
    let options = merged(&textbook(), &json!({"folds": 2, "learner": "ridge"}));
    for (values, code) in [(395, "identifier-column"), (100, "thin-category")] {
        assert!(has_notice(&ate(&with_column(400, |at, _| format!("P{}", at % values)), &options), code));
    }
}

#[test]
fn weights_that_fail_are_noted() {
    let rows = simulate(400, 0);
    let flat = ate(&csv(rows.iter().map(|row| Row { p: 0.5, ..*row })), &merged(&textbook(), &json!({"score": "p"})));
    assert!(message(&flat, "imbalance").contains("x1"));
    let unlikely = rows.iter().position(|row| row.a == 1.0).unwrap();
    let rows = rows.iter().enumerate().map(|(at, row)| Row { p: if at == unlikely { 1e-6 } else { row.p }, ..*row });
    let report = ate(&csv(rows), &json!({"score": "p", "calibrator": "none"}));
    assert!(message(&report, "few-effective-rows").contains("treated rows have an effective size of only 1."));
}

#[test]
fn dropped_rows_are_given_by_arm() {
    let rows =
        (0..100).map(|at| format!("{},{},0.5\n", at % 2, if at % 10 == 1 { "NA".into() } else { at.to_string() }));
    let report = ate(format!("a,y,p\n{}", rows.collect::<String>()).as_bytes(), &json!({"score": "p"}));
    assert!(message(&report, "rows-dropped").contains("20% of the treated and 0% of the controls"));
}
