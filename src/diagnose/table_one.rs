//! The covariates as they were read, by arm, before and after weighting.

use super::moments::{ArmShares, Moments};
use crate::numeric::vector::sum;
use crate::sample::Observed;
use crate::weigh::Estimand;
use serde::Serialize;

/// A number, or one level of a category.
#[derive(Clone, Serialize)]
pub struct Line {
    pub variable: String,
    pub label: String,
    pub level: Option<String>,
    pub missing: usize,
    pub before: Comparison,
    pub after: Comparison,
    /// Whether its means are shares.
    #[serde(skip)]
    pub is_binary: bool,
}

/// With several arms, the difference and the ratio are those of the arm that is furthest from the reference.
#[derive(Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Comparison {
    pub means: Vec<f64>,
    pub sds: Vec<f64>,
    pub smd: f64,
    /// A share has none: its variance follows from its mean.
    pub variance_ratio: Option<f64>,
}

impl Comparison {
    fn new(Moments { means, variances, offsets }: Moments, unit: f64, is_binary: bool) -> Self {
        let gaps = offsets[1..].iter().map(|offset| offset - offsets[0]);
        let gap = gaps.max_by(|left, right| left.abs().total_cmp(&right.abs())).unwrap_or(f64::NAN);
        let ratios = variances[1..].iter().map(|variance| variance / variances[0]);
        let ratio = ratios.max_by(|left, right| left.max(left.recip()).total_cmp(&right.max(right.recip())));
        let sds = variances.iter().map(|variance| variance.sqrt()).collect();
        Self {
            means,
            sds,
            smd: if gap == 0.0 { 0.0 } else { gap / unit },
            variance_ratio: ratio.filter(|_| !is_binary),
        }
    }
}

/// "Before" has the sampling weights alone, and gives the unit of both differences. Gaps are left out.
pub fn table_one(
    Observed { arms, covariates, sampling, .. }: &Observed,
    weights: &[f64],
    estimand: Estimand,
) -> Vec<Line> {
    let both = [&sampling.weights()[..], weights];
    let (complete, mut lines) = (both.map(|weights| ArmShares::new(arms, weights)), Vec::new());
    for variable in &covariates.variables {
        let mut partial = None;
        for measure in covariates.measures_of(variable) {
            let present = || both.map(|weights| ArmShares::new(arms, &measure.where_present(weights)));
            let shares = if measure.gaps.is_some() { partial.get_or_insert_with(present) } else { &complete };
            let [before, after] = shares.each_ref().map(|shares| shares.moments(&measure.values, measure.is_binary));
            let unit = before.unit(arms, estimand);
            let [before, after] = [before, after].map(|moments| Comparison::new(moments, unit, measure.is_binary));
            let (missing, level) = (measure.gaps.map_or(0.0, sum) as usize, measure.level.map(String::from));
            let (variable, label) = (variable.name.clone(), variable.label.clone());
            lines.push(Line { variable, label, level, missing, before, after, is_binary: measure.is_binary });
        }
    }
    lines
}
