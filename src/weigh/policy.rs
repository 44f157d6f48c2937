//! The treatment's factor of a weight: `h(p)` over the chance of the row's own arm, with its cap and trimming.

use super::{Chances, Linearised, Weighting};
use crate::sample::Counterparts;
use serde::Serialize;

/// Whose effect is averaged.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum Estimand {
    /// Everyone's: `h` is 1.
    Ate,
    /// That of the treated: `h` is their chance.
    Att,
    /// That of the rows that could have gone to any arm: `h` is `1 / Σ (1 / p)`, or `p (1 - p)` for two arms.
    Ato,
}

#[derive(Clone, Copy, Debug, Serialize)]
pub struct WeightPolicy {
    pub estimand: Estimand,
    /// The largest weight; infinite for none.
    pub cap: f64,
    /// Rows with less chance than this of some arm are left out.
    pub trim: f64,
}

impl Estimand {
    pub fn counterparts(self) -> Counterparts {
        match self {
            Self::Ate => Counterparts::AllArms,
            Self::Att => Counterparts::ForTreated,
            Self::Ato => Counterparts::None,
        }
    }
}

impl WeightPolicy {
    pub const EVERYONE: Self = Self { estimand: Estimand::Ate, cap: f64::INFINITY, trim: 0.0 };

    #[inline]
    pub fn keeps(&self, chances: &Chances, row: usize) -> bool {
        self.trim == 0.0
            || chances.scores.iter().all(|scores| (self.trim..=1.0 - self.trim).contains(&scores.values[row]))
    }

    /// With 0 in the trimmed rows.
    pub fn trimmed(&self, chances: &Chances, mut values: Vec<f64>) -> Vec<f64> {
        if self.trim > 0.0 {
            (0..values.len()).filter(|&row| !self.keeps(chances, row)).for_each(|row| values[row] = 0.0);
        }
        values
    }

    /// `h(p)`. `None` where it is 1 in every row.
    pub fn tilt(&self, chances: &Chances) -> Option<Vec<f64>> {
        let row_count = chances.classes.codes().len();
        let tilt = match self.estimand {
            Estimand::Ate => (self.trim > 0.0).then(|| vec![1.0; row_count])?,
            Estimand::Att => chances.of(chances.classes.treated).to_vec(),
            Estimand::Ato => {
                let columns = chances.columns();
                (0..row_count).map(|row| 1.0 / columns.iter().map(|p| 1.0 / p[row]).sum::<f64>()).collect()
            }
        };
        Some(self.trimmed(chances, tilt))
    }

    /// `h(p)` over the chance of the row's own arm, cancelled so that no row divides 0 by 0.
    pub fn ratios(&self, chances: &Chances) -> Vec<f64> {
        let (arms, mut own) = (&chances.classes, chances.own());
        match self.estimand {
            Estimand::Ate => own.iter_mut().for_each(|chance| *chance = 1.0 / *chance),
            Estimand::Att => {
                let rows = own.iter_mut().zip(arms.indicator(arms.treated)).zip(chances.of(arms.treated));
                rows.for_each(|((own, &is_treated), treated)| {
                    *own = if is_treated == 1.0 { 1.0 } else { treated / *own }
                });
            }
            Estimand::Ato => {
                let columns = chances.columns();
                for (row, own) in own.iter_mut().enumerate() {
                    let others = arms.all().filter(|&arm| arm != arms.of(row));
                    *own = 1.0 / (1.0 + others.map(|arm| *own / columns[arm][row]).sum::<f64>());
                }
            }
        }
        self.trimmed(chances, own)
    }

    /// The ratios under the cap, and the rows that it holds down.
    pub(super) fn weights(&self, chances: &Chances) -> (Vec<f64>, Vec<u32>) {
        let (mut weights, mut capped) = (self.ratios(chances), Vec::new());
        if self.cap.is_finite() {
            capped.extend((0..weights.len() as u32).filter(|&row| weights[row as usize] >= self.cap));
            capped.iter().for_each(|&row| weights[row as usize] = self.cap);
        }
        (weights, capped)
    }

    /// An estimate's derivative with respect to each row's value of each score.
    pub(super) fn sensitivities(&self, chances: &Chances, parts: &Linearised, weighting: &Weighting) -> Vec<Vec<f64>> {
        let (arms, mut movable) = (&chances.classes, parts.weighted.clone());
        weighting.capped_rows.iter().for_each(|&row| movable[row as usize] = 0.0);
        let population = if weighting.population_follows_scores { &parts.population[..] } else { &[] };
        let tilt = if self.estimand == Estimand::Ato { self.tilt(chances) } else { None }.unwrap_or_default();
        let of_arm = |arm: usize| {
            let (chance, is_own) = (chances.of(arm), arms.indicator(arm));
            let slope = |row: usize| {
                // The derivative of ln h with respect to ln p.
                let elasticity = match self.estimand {
                    Estimand::Ate => 0.0,
                    Estimand::Att => f64::from(arm == arms.treated),
                    Estimand::Ato => tilt[row] / chance[row],
                };
                let change =
                    movable[row] * (elasticity - is_own[row]) + population.get(row).unwrap_or(&0.0) * elasticity;
                if change != 0.0 && chance[row] > 0.0 { change / chance[row] } else { 0.0 }
            };
            Vec::from_iter((0..movable.len()).map(slope))
        };
        let mut sensitivities: Vec<Vec<f64>> = arms.all().map(of_arm).collect();
        if let [reference, treated] = &mut sensitivities[..] {
            treated.iter_mut().zip(reference).for_each(|(own, other)| *own -= *other);
            sensitivities.remove(0);
        }
        sensitivities
    }
}
