//! How well scores are calibrated, how well they balance the arms, and whether calibrating them helped.

pub mod balance;
pub mod clustering;
pub mod confounding;
pub mod distribution;
pub mod effect;
mod moments;
pub mod overlap;
pub mod reliability;
pub mod sample;
pub mod scoring;
pub mod sensitivity;
pub mod table_one;
pub mod verdict;
pub mod weights;

/// Something of the raw scores, and the same of the calibrated ones.
#[derive(Clone, Copy, Debug, serde::Serialize, serde::Deserialize)]
pub struct BeforeAfter<T> {
    pub raw: T,
    pub calibrated: T,
}

impl<T> BeforeAfter<T> {
    pub fn map<'a, U>(&'a self, mut change: impl FnMut(&'a T) -> U) -> BeforeAfter<U> {
        BeforeAfter { raw: change(&self.raw), calibrated: change(&self.calibrated) }
    }

    pub fn both(&self) -> [&T; 2] {
        [&self.raw, &self.calibrated]
    }
}
