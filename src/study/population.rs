//! The weighted population of a simulated sample: where each arm lies along one confounder.

use crate::numeric::vector::{dot, sum};
use serde::Serialize;

/// How many rows of an arm are drawn.
const ROWS_SHOWN: usize = 90;

#[derive(Clone, Serialize)]
pub struct Population {
    pub confounder: String,
    pub unweighted: Weighted,
    pub raw: Weighted,
    pub calibrated: Weighted,
}

#[derive(Clone, Serialize)]
pub struct Weighted {
    pub control: WeightedArm,
    pub treated: WeightedArm,
    /// The treated arm's mean less the control arm's.
    pub gap: f64,
}

#[derive(Clone, Serialize)]
pub struct WeightedArm {
    /// Of the confounder, over all of the arm's rows.
    pub mean: f64,
    /// Some rows, the same for any weights: the confounder, and the weight over the arm's mean weight.
    #[serde(skip)]
    pub rows: Vec<[f64; 2]>,
}

impl Population {
    /// The rows must be in order of propensity, so that an even stride takes its share of every size of weight.
    pub fn new(name: &str, values: &[f64], treatment: &[f64], [raw, calibrated]: [&[f64]; 2]) -> Self {
        let arms = [0.0, 1.0].map(|arm| Vec::from_iter((0..values.len()).filter(|&row| treatment[row] == arm)));
        let weighted = |weight: &dyn Fn(usize) -> f64| {
            let [control, treated] = arms.each_ref().map(|rows| {
                let (values, weights): (Vec<f64>, Vec<f64>) =
                    rows.iter().map(|&row| (values[row], weight(row))).unzip();
                WeightedArm::new(&values, &weights)
            });
            Weighted { gap: treated.mean - control.mean, control, treated }
        };
        Self {
            confounder: name.into(),
            unweighted: weighted(&|_| 1.0),
            raw: weighted(&|row| raw[row]),
            calibrated: weighted(&|row| calibrated[row]),
        }
    }
}

impl WeightedArm {
    fn new(values: &[f64], weights: &[f64]) -> Self {
        let (total, count) = (sum(weights), values.len());
        let shown = count.min(ROWS_SHOWN);
        let middles = (0..shown).map(|part| (2 * part + 1) * count / (2 * shown));
        let rows = middles.map(|row| [values[row], weights[row] * count as f64 / total]).collect();
        Self { mean: dot(values, weights) / total, rows }
    }
}
