#![cfg(not(target_arch = "wasm32"))]

mod crossfit;
mod linear;
mod properties;
mod trees;

use postcal::learn::features::{Features, Task};
use postcal::numeric::math::expit;
use postcal::numeric::random::Seed;
use postcal::numeric::regression::Family;
use std::rc::Rc;

const FAMILIES: [Family; 2] = [Family::Continuous, Family::Binary];

struct Sample {
    features: Features,
    family: Family,
    target: Vec<f64>,
    train: Vec<u32>,
    test: Vec<u32>,
}

impl Sample {
    /// Trains on every row, and predicts every row.
    fn new(columns: Vec<Vec<f64>>, family: Family, target: Vec<f64>) -> Self {
        let rows: Vec<u32> = (0..target.len() as u32).collect();
        let features = Features::new(columns.into_iter().map(Rc::new).collect());
        Self { features, family, target, train: rows.clone(), test: rows }
    }

    /// In R, for `i <- 0:(count - 1)`:
    /// `x <- cbind((i*7) %% 11, (i*i) %% 13 / 4, i %% 9 == 0, (i*7) %% 11 + i %% 3, 1000 + i)`,
    /// `y <- x[,1] - 2*x[,2] + 3*x[,3] + (i*5) %% 7`, and `y > 5` as the 0/1 target.
    fn patterned(count: u32, family: Family) -> Self {
        let column = |value: fn(u32) -> u32| (0..count).map(value).map(f64::from).collect::<Vec<f64>>();
        let columns = vec![
            column(|i| i * 7 % 11),
            column(|i| i * i % 13).iter().map(|x| x / 4.0).collect(),
            column(|i| u32::from(i % 9 == 0)),
            column(|i| i * 7 % 11 + i % 3),
            column(|i| 1000 + i),
        ];
        let y =
            (0..count as usize).map(|i| columns[0][i] - 2.0 * columns[1][i] + 3.0 * columns[2][i] + (i * 5 % 7) as f64);
        let target = y.map(|y| if family == Family::Binary { f64::from(y > 5.0) } else { y }).collect();
        Self::new(columns, family, target)
    }

    /// Normal, tied, rare, common, repeated and constant columns in turn. The first four carry the signal.
    fn mixed(count: usize, width: usize, family: Family, seed: usize) -> Self {
        let mut stream = seeded(seed).stream("sample");
        let mut columns: Vec<Vec<f64>> = Vec::new();
        for index in 0..width {
            let draw = |row: usize| match index % 6 {
                0 => stream.normal(),
                1 => stream.below(4) as f64,
                2 => stream.bernoulli(0.08),
                3 => stream.bernoulli(0.9),
                4 => columns[index - 4][row],
                _ => 0.1,
            };
            let column = (0..count).map(draw).collect();
            columns.push(column);
        }
        let target = (0..count).map(|row| {
            let signal: f64 =
                columns.iter().zip([1.0, -0.5, 1.0, 0.5]).map(|(column, slope)| slope * column[row]).sum();
            if family == Family::Binary { stream.bernoulli(expit(signal)) } else { signal + stream.normal() }
        });
        let target = target.collect();
        Self::new(columns, family, target)
    }

    /// Holds out every fourth row.
    fn split(self) -> Self {
        let (test, train) = self.train.iter().partition(|&row| row % 4 == 0);
        Self { train, test, ..self }
    }

    fn task(&self) -> Task<'_> {
        Task {
            features: &self.features,
            family: self.family,
            target: &self.target,
            weights: None,
            train: &self.train,
            test: &self.test,
        }
    }
}

fn seeded(index: usize) -> Seed {
    Seed::from_text("learners").child("case", index)
}

#[track_caller]
fn assert_close(actual: &[f64], expected: &[f64], tolerance: f64) {
    assert_eq!(actual.len(), expected.len());
    for (index, (x, y)) in actual.iter().zip(expected).enumerate() {
        assert!((x - y).abs() <= tolerance, "{x} is not within {tolerance} of {y}, at {index}");
    }
}
