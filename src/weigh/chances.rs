//! Each row's chance of each class, and the fits that it came from.

use crate::calibrate::propensity::{Calibration, Calibrator, Scores, Target};
use crate::notice::Notice;
use crate::numeric::regression::Information;
use crate::numeric::vector::{add_scaled, map_lanes, times};
use crate::sample::{Arms, Sampling};
use std::cell::OnceCell;
use std::rc::Rc;

#[derive(Clone)]
pub enum Origin {
    /// Supplied, or the simulation's own.
    Known,
    Learned,
    /// From an unpenalised logistic model of these columns, fitted to all the rows.
    Logistic(Vec<Rc<Vec<f64>>>),
}

type Calibrations = Vec<Box<dyn Calibration>>;

pub struct Chances {
    /// The arms, or else lost and observed.
    pub classes: Arms,
    /// One for each of [`Arms::scored`].
    pub scores: Vec<Scores>,
    pub origin: Origin,
    sampling: Sampling,
    /// The raw chances, and the calibration of each of their scores.
    calibration: Option<(Rc<Chances>, Calibrations)>,
    /// The first of two classes.
    rest: OnceCell<Vec<f64>>,
    information: OnceCell<Information>,
}

impl Chances {
    pub fn new(classes: &Arms, sampling: &Sampling, scores: Vec<Vec<f64>>, origin: Origin) -> Self {
        let wrap = if matches!(origin, Origin::Known) { Scores::new } else { Scores::learned };
        Self::of_scores(classes, sampling, scores.into_iter().map(wrap).collect(), origin)
    }

    fn of_scores(classes: &Arms, sampling: &Sampling, scores: Vec<Scores>, origin: Origin) -> Self {
        let (classes, sampling) = (classes.clone(), sampling.clone());
        Self {
            classes,
            scores,
            origin,
            sampling,
            calibration: None,
            rest: OnceCell::new(),
            information: OnceCell::new(),
        }
    }

    /// Each score is calibrated by itself, so those of several arms need not add up to 1.
    pub fn calibrated(raw: &Rc<Self>, calibrator: &Calibrator) -> Self {
        Self::mapped(raw, raw.judged().map(|(scores, target)| (calibrator.fit)(scores, target)).collect())
    }

    pub(super) fn mapped(raw: &Rc<Self>, maps: Vec<Box<dyn Calibration>>) -> Self {
        let scores = raw.scores.iter().zip(&maps).map(|(scores, map)| scores.calibrated(&**map)).collect();
        Self {
            calibration: Some((raw.clone(), maps)),
            ..Self::of_scores(&raw.classes, &raw.sampling, scores, raw.origin.clone())
        }
    }

    /// Each score, with what it is the chance of.
    pub fn judged(&self) -> impl Iterator<Item = (&Scores, Target<'_>)> {
        let target = |class| Target { values: self.classes.indicator(class), sampling: &self.sampling };
        self.scores.iter().zip(self.classes.scored().map(target))
    }

    /// The mean of a measure over the scores.
    pub fn average(&self, measure: impl Fn(&Scores, Target) -> f64) -> f64 {
        self.judged().map(|(scores, target)| measure(scores, target)).sum::<f64>() / self.scores.len() as f64
    }

    pub fn of(&self, class: usize) -> &[f64] {
        match class.checked_sub(self.classes.scored().start) {
            Some(place) => &self.scores[place].values,
            None => self.rest.get_or_init(|| map_lanes([&self.scores[0].values], |[p]| 1.0 - p)),
        }
    }

    pub fn columns(&self) -> Vec<&[f64]> {
        self.classes.all().map(|class| self.of(class)).collect()
    }

    /// Each row's chance of the class that it is in.
    pub fn own(&self) -> Vec<f64> {
        match &self.scores[..] {
            [only] => map_lanes([self.classes.indicator(1), &only.values], |[a, p]| a * p + (1.0 - a) * (1.0 - p)),
            _ => self.classes.own(&self.columns()),
        }
    }

    pub fn notices(&self) -> impl Iterator<Item = Notice> {
        let steps = std::iter::successors(self.calibration.as_ref(), |(earlier, _)| earlier.calibration.as_ref());
        steps.flat_map(|(_, maps)| maps).filter_map(|map| map.notice()).take(1)
    }

    /// Whether [`Self::allow_for_fits`] adds anything.
    pub(super) fn is_fitted(&self) -> bool {
        self.calibration.is_some() || matches!(self.origin, Origin::Logistic(_))
    }

    /// The chain rule through the calibration and the logistic model, given an estimate's derivative with respect to each
    /// row's value of each score. This equals the sandwich of the stacked equations.
    pub(super) fn allow_for_fits(&self, influence: &mut [f64], mut sensitivities: Vec<Vec<f64>>) {
        if let Some((raw, maps)) = &self.calibration {
            for ((map, (scores, target)), sensitivity) in maps.iter().zip(raw.judged()).zip(&mut sensitivities) {
                map.allow_for_fit(influence, sensitivity, &scores.values, target);
            }
            return raw.allow_for_fits(influence, sensitivities);
        }
        let Origin::Logistic(columns) = &self.origin else { return };
        let (columns, weights) = (Vec::from_iter(columns.iter().map(|column| &column[..])), self.sampling.weights());
        let chances = &self.columns()[1..];
        // Raising one class's log odds raises its chance, and lowers every chance in proportion.
        let mut average = vec![0.0; influence.len()];
        for (scores, sensitivity) in self.scores.iter().zip(&sensitivities) {
            add_scaled(&mut average, 1.0, &times(&scores.values, sensitivity));
        }
        let own = &sensitivities[sensitivities.len() - chances.len()..];
        let load =
            |(chance, own): (&&[f64], &Vec<f64>)| map_lanes([chance, own, &average], |[p, own, all]| p * (own - all));
        let information = self.information.get_or_init(|| Information::new(&columns, chances, weights));
        let functions = information.solve(&columns, &chances.iter().zip(own).map(load).collect::<Vec<_>>());
        for (class, function) in (1..).zip(functions) {
            let terms =
                [self.classes.indicator(class), self.of(class), weights, &function.values(&columns, weights.len())];
            add_scaled(influence, 1.0, &map_lanes(terms, |[a, p, weight, pull]| weight * (a - p) * pull));
        }
    }
}
