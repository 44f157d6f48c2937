//! Rows are set aside where an arm never occurs, and nowhere else.

use crate::support::*;
use serde_json::{Value as Json, json};

fn rows_used(rows: impl IntoIterator<Item = Row>, more: Json) -> usize {
    let values = merged(&json!({"covariates": "x1,x2", "learner": "logistic", "folds": 1}), &more);
    number(&ate(&csv(rows), &values), "rows/used") as usize
}

#[test]
fn a_steep_but_smooth_propensity_loses_no_rows() {
    let steep = |row: Row| Row { a: f64::from(1.5 * row.x[0] + (row.y - 2.0 * row.a - row.x[0]) * 1.7 > 1.0), ..row };
    let restricted = (0..200).filter(|&seed| rows_used(simulate(600, seed).into_iter().map(steep), json!({})) < 600);
    assert!(restricted.count() <= 2);
}

#[test]
fn rows_past_a_rule_of_eligibility_are_left_out() {
    for seed in 0..20 {
        let rows = simulate(800, seed).into_iter().map(|row| Row { a: row.a * f64::from(row.x[1] < 0.5), ..row });
        let rows = Vec::from_iter(rows);
        let eligible = rows.iter().filter(|row| row.x[1] < 0.5).count();
        assert!(rows_used(rows.clone(), json!({})).abs_diff(eligible) <= 12, "sample {seed}");
        assert_eq!(rows_used(rows, json!({"overlap": "extrapolate"})), 800);
    }
}

#[test]
fn large_clusters_do_not_hide_a_group_that_was_never_treated() {
    let line = |(at, row): (usize, Row)| {
        let is_barred = at % 7 == 0;
        format!("{},{},{},{},{}\n", row.x[0], u8::from(is_barred), row.a * f64::from(!is_barred), row.y, at / 70)
    };
    let file = format!("x,barred,a,y,site\n{}", simulate(700, 1).into_iter().enumerate().map(line).collect::<String>());
    let report = ate(file.as_bytes(), &json!({"covariates": "x,barred", "learner": "logistic", "cluster": "site"}));
    assert_eq!(report["rows"]["used"], 600);
}
