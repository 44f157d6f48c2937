//! The learners.

use postcal::learn::boosting::{Booster, Settings};
use postcal::learn::features::{Features, Task};
use postcal::learn::forest;
use postcal::learn::penalized::{DEFAULT_TOLERANCE, Path, Penalty};
use postcal::numeric::random::Seed;
use postcal::numeric::regression::{self, Family, Linear};
use postcal::numeric::vector::gather;
use std::rc::Rc;
use wasm_bindgen::prelude::wasm_bindgen;

/// One fold of a table. Every fit starts from the raw columns. Trees predict the held-out rows as they grow.
#[wasm_bindgen]
pub struct Fold {
    columns: Vec<Rc<Vec<f64>>>,
    target: Vec<f64>,
    family: Family,
    train: Vec<u32>,
    test: Vec<u32>,
    /// From the last linear fit.
    models: Vec<Linear>,
}

#[wasm_bindgen]
impl Fold {
    /// `values` holds the columns one after another.
    #[wasm_bindgen(constructor)]
    pub fn new(values: &[f64], target: Vec<f64>, binary: bool, held_out: &[u8]) -> Self {
        let columns = values.chunks(target.len()).map(|column| Rc::new(column.to_vec())).collect();
        let (train, test) = (0..target.len() as u32).partition(|&row| held_out[row as usize] == 0);
        Self {
            columns,
            target,
            family: if binary { Family::Binary } else { Family::Continuous },
            train,
            test,
            models: Vec::new(),
        }
    }

    pub fn boosting(&self, trees: usize, depth: usize) -> Vec<f64> {
        self.with_task(|task| {
            let mut booster = Booster::new(task, Settings { depth, ..Settings::default() }, None);
            booster.grow(trees);
            booster.predictions()
        })
    }

    pub fn forest(&self, trees: usize, min_leaf: usize) -> Vec<f64> {
        self.with_task(|task| forest::predict(task, &[trees], &[usize::MAX], min_leaf, Seed::from_text("1")).remove(0))
    }

    /// Fits the first `steps` of the 100 default penalties.
    pub fn path(&mut self, lasso: bool, steps: usize, tolerance: Option<f64>) {
        let penalty = if lasso { Penalty::Lasso } else { Penalty::Ridge };
        self.models = self.with_task(|task| {
            let mut path = Path::new(task, penalty, tolerance.unwrap_or(DEFAULT_TOLERANCE));
            path.lambdas(100)[..steps].iter().map(|&lambda| path.fit(lambda)).collect()
        });
    }

    pub fn logistic(&mut self) {
        let fit = |task: Task| regression::fit(task.family, &task.features.columns(), task.target, Some(task.train));
        self.models = vec![self.with_task(fit)];
    }

    /// The intercept and the slopes of each linear model.
    pub fn coefficients(&self) -> Vec<f64> {
        self.models.iter().flat_map(|model| [&[model.intercept()], &model.slopes[..]].concat()).collect()
    }

    /// The last linear model's predictions for the held-out rows.
    pub fn predictions(&self) -> Option<Vec<f64>> {
        let model = self.models.last()?;
        let mut values = self.with_task(|task| model.values(&task.features.columns(), task.target.len()));
        self.family.unlink_all(&mut values);
        Some(gather(&values, &self.test))
    }
}

impl Fold {
    fn with_task<T>(&self, fit: impl FnOnce(Task) -> T) -> T {
        let features = &Features::new(self.columns.clone());
        fit(Task {
            features,
            family: self.family,
            target: &self.target,
            weights: None,
            train: &self.train,
            test: &self.test,
        })
    }
}
