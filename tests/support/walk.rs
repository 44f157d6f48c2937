//! Each study with each of its parameters changed in turn.

use super::{Row, merged, request, simulate};
use postcal::parameter::{Kind, Parameter, Place, Value};
use serde_json::{Value as Json, json};

/// A file with a column for every role.
pub fn file() -> Vec<u8> {
    let line = |(row, Row { x: [x1, x2], p, a, y }): (usize, Row)| {
        let seen = if row % 17 == 3 { String::new() } else { y.to_string() };
        let (event, months) = (u8::from(y > 1.0), 1 + (row * 7) % 23);
        let (region, size, school) = (["north", "south", "east"][row % 3], 1 + row % 4, row % 40);
        let (dose, stratum, code) = (["none", "low", "high"][(a as usize) * (1 + row % 2)], school % 4, row % 5);
        format!(
            "{x1},{x2},{p},{a},{seen},{event},{months},{region},{size},{school},{dose},{stratum},{code},{}\n",
            x1 * x2
        )
    };
    let lines: String = simulate(240, 1).into_iter().enumerate().map(line).collect();
    format!("x1,x2,p,a,y,died,months,region,size,school,dose,block,code,x3\n{lines}").into_bytes()
}

pub struct Start {
    pub study: &'static str,
    pub has_file: bool,
    pub values: Json,
}

/// Between them, every parameter applies.
pub fn starts() -> Vec<Start> {
    let roles =
        json!({"treatment": "a", "outcome": "y", "covariates": "x1,x2,code", "learner": "ridge", "cluster": "none"});
    let trees = json!({"learner": "boosting", "trees": 5, "depth": 2, "learning-rate": 0.3});
    let analyses = [
        ("ate", json!({})),
        ("ate", trees.clone()),
        ("ate", json!({"estimator": "matching"})),
        ("ate", json!({"estimator": "stratification"})),
        ("ate", json!({"estimator": "hajek", "learner": "logistic", "bootstrap": 20})),
        ("ate", json!({"outcome": "died", "time": "months", "horizon": 12})),
        ("ate", json!({"treatment": "dose", "arms": "none,low,high", "cluster": "school", "sampling-weights": "size"})),
        ("cate", json!({})),
        ("cate", trees),
    ];
    let small = json!({"n": 200, "replicates": 2});
    let simulations = [
        ("deformation", json!({"gammas": "1,2"})),
        ("deformation", json!({"gammas": "1,2", "estimator": "stratification"})),
        ("deformation", json!({"gammas": "1,2", "estimator": "matching"})),
        ("learners", json!({"process": "simple", "learner": "ridge", "learners": "ridge"})),
        (
            "learners",
            json!({"process": "acic", "learner": "boosting", "learners": "boosting", "trees": 5, "depth": 2, "learning-rate": 0.3}),
        ),
        ("cate", json!({})),
        ("cate", json!({"nuisance": "estimated"})),
    ];
    let start = |base: &Json, has_file, (study, more)| Start { study, has_file, values: merged(base, &more) };
    analyses
        .into_iter()
        .map(|each| start(&roles, true, each))
        .chain(simulations.map(|each| start(&small, false, each)))
        .collect()
}

/// Other values of the parameters that name columns or take free text.
fn named(name: &str) -> Json {
    let values = json!({
        "treatment": "died", "treated": "0", "arms": "high,none", "outcome": "x3", "event": "0", "time": "size",
        "where": "region != east", "by": "region", "covariates": "x1,x3", "squares": "x1", "categorical": "code",
        "interactions": "x1:x2", "cluster": "school", "sampling-weights": "months", "sampling-strata": "block",
        "score": "p", "prediction": "x3", "mu0": "size", "mu1": "months", "distribution": "x2", "seed": "other",
        "missing-codes": "code=4", "sheet": "second", "encoding": "windows-1250", "horizon": 8, "cap": 2.5, "trim": 0.2,
        "caliper": 0.02, "bootstrap": 21, "n": 201, "penalty": 0.5,
    });
    values[name].clone()
}

fn others(parameter: &Parameter, value: &Value) -> Vec<Json> {
    match (named(parameter.name), parameter.kind) {
        (Json::Null, Kind::Flag) => vec![json!(*value != Value::Flag(true))],
        (Json::Null, Kind::Choice(choices) | Kind::Choices(choices)) => {
            choices().iter().filter(|choice| choice.name != value.text()).map(|choice| json!(choice.name)).collect()
        }
        (Json::Null, Kind::Number(range) | Kind::Numbers(range)) => {
            let now = value.text().parse().unwrap_or(range.min);
            vec![json!(if range.whole || now + 1.0 < range.max { now + 1.0 } else { (now + range.max) / 2.0 })]
        }
        (Json::Null, _) => panic!("give {} another value in `named`", parameter.name),
        (other, _) => vec![other],
    }
}

impl Start {
    /// Each parameter's name, with the values after a change to it alone.
    pub fn changes(&self) -> Vec<(&'static str, Json)> {
        let (study, settings) = request(self.study, &self.values, self.has_file).check().unwrap();
        let parameters = (study.parameters)().iter().filter(|each| (each.place)(&settings) != Place::Machine);
        let change = |name: &'static str, other: Json| (name, merged(&self.values, &json!({ name: other })));
        parameters
            .flat_map(|each| others(each, settings.get(each)).into_iter().map(|other| change(each.name, other)))
            .collect()
    }
}
