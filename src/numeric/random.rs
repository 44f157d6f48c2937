//! Seeded random streams.

use super::vector::map_lanes;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_distr::StandardNormal;
use wide::f64x2;

/// A key to a family of independent streams: `seed.child("replicate", 3).stream("folds")`.
///
/// A stream depends on its path alone, never on what else was drawn, so work can be shared out in any order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
pub struct Seed(u64);

impl Seed {
    /// From a number or a name. Letter case and spacing do not count.
    pub fn from_text(text: &str) -> Self {
        text.split_whitespace().fold(Self(0), |seed, word| seed.child(&word.to_lowercase(), 0))
    }

    pub fn child(self, purpose: &str, index: usize) -> Self {
        Self(purpose.bytes().map(u64::from).chain([index as u64]).fold(self.0, mix))
    }

    pub fn stream(self, purpose: &str) -> Stream {
        Stream(Xoshiro256PlusPlus::seed_from_u64(self.child(purpose, 0).0))
    }
}

/// Folds a word into a hash, with the SplitMix64 finaliser.
pub fn mix(state: u64, word: u64) -> u64 {
    let mut x = (state ^ word).wrapping_add(0x9e37_79b9_7f4a_7c15);
    x = (x ^ (x >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    x = (x ^ (x >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    x ^ (x >> 31)
}

pub struct Stream(Xoshiro256PlusPlus);

impl Stream {
    /// In [0, 1).
    #[inline]
    pub fn uniform(&mut self) -> f64 {
        self.0.random()
    }

    #[inline]
    pub fn normal(&mut self) -> f64 {
        self.0.sample(StandardNormal)
    }

    pub fn normals(&mut self, count: usize, sd: f64) -> Vec<f64> {
        (0..count).map(|_| sd * self.normal()).collect()
    }

    /// 1 with chance `p`, otherwise 0.
    #[inline]
    pub fn bernoulli(&mut self, p: f64) -> f64 {
        f64::from(self.uniform() < p)
    }

    /// The same draws as [`Self::bernoulli`] for each chance in turn.
    pub fn bernoullis(&mut self, chances: &[f64]) -> Vec<f64> {
        let draws: Vec<f64> = chances.iter().map(|_| self.uniform()).collect();
        map_lanes([&draws, chances], |[draw, p]| draw.simd_lt(p) & f64x2::ONE)
    }

    /// In `0..count`.
    #[inline]
    pub fn below(&mut self, count: usize) -> usize {
        self.0.random_range(0..count as u32) as usize
    }

    pub fn shuffle<T>(&mut self, values: &mut [T]) {
        values.shuffle(&mut self.0);
    }
}
