//! Turning predicted effects into ones that hold on average. A calibrator is one file and one row of [`CALIBRATORS`].

pub mod blp;
mod isotonic;
mod readings;
mod smooth;

pub use readings::Readings;

use crate::numeric::isotonic::Step;

pub static CALIBRATORS: &[Calibrator] = &[blp::BLP, isotonic::ISOTONIC, smooth::SMOOTH];

#[derive(Debug)]
pub struct Calibrator {
    pub name: &'static str,
    pub label: &'static str,
    pub fit: fn(&Readings) -> Map,
}

/// A fitted map from predictions to effects: straight between its corners, and constant beyond them.
#[derive(Clone, Debug, PartialEq)]
pub struct Map {
    /// At least one, in order of prediction. Two at the same prediction make a jump, and the later one holds there.
    pub corners: Vec<[f64; 2]>,
}

impl Map {
    pub fn constant(effect: f64) -> Self {
        Self { corners: vec![[0.0, effect]] }
    }

    /// Each step holds until the next one starts.
    pub fn of_steps(steps: &[Step]) -> Self {
        let end = |index: usize| steps.get(index + 1).map_or(steps[index].to, |next| next.from);
        let corners =
            steps.iter().enumerate().flat_map(|(index, step)| [step.from, end(index)].map(|x| [x, step.value()]));
        Self { corners: corners.collect() }
    }

    /// The same map, held within a range: it gains a corner wherever it meets an end.
    pub fn bounded(&self, (low, high): (f64, f64)) -> Self {
        let mut corners = vec![self.corners[0]];
        for pair in self.corners.windows(2) {
            let ([x0, y0], [x1, y1]) = (pair[0], pair[1]);
            let ends = if y0 < y1 { [low, high] } else { [high, low] }.into_iter();
            let met = ends.filter(|&end| x0 < x1 && y0.min(y1) < end && end < y0.max(y1));
            corners.extend(met.map(|end| [x0 + (x1 - x0) * (end - y0) / (y1 - y0), end]).chain([[x1, y1]]));
        }
        Self { corners: corners.into_iter().map(|[x, y]| [x, y.clamp(low, high)]).collect() }
    }

    /// Quickest where the predictions are in order.
    pub fn apply(&self, predictions: &[f64]) -> Vec<f64> {
        let (mut effects, mut rest) = (Vec::with_capacity(predictions.len()), predictions);
        while let [first, others @ ..] = rest {
            let Piece { span, through: [x0, y0], slope } = self.piece_at(*first);
            let is_within = |x: f64| (x >= span.start) & (x < span.end);
            // Whole chunks first, whose comparisons vectorise.
            let chunks = others.as_chunks::<16>().0.iter();
            let whole = 16 * chunks.take_while(|chunk| chunk.iter().fold(true, |all, &x| all & is_within(x))).count();
            let run;
            (run, rest) = rest.split_at(1 + whole + others[whole..].iter().take_while(|&&x| is_within(x)).count());
            effects.extend(run.iter().map(|x| y0 + slope * (x - x0)));
        }
        effects
    }

    fn piece_at(&self, x: f64) -> Piece {
        let (before, after) = self.corners.split_at(self.corners.partition_point(|corner| corner[0] <= x));
        match (before.last(), after.first()) {
            (Some(&[x0, y0]), Some(&[x1, y1])) => {
                Piece { span: x0..x1, through: [x0, y0], slope: (y1 - y0) / (x1 - x0) }
            }
            (Some(&last), None) => Piece { span: last[0]..f64::INFINITY, through: last, slope: 0.0 },
            (None, _) => Piece { span: f64::NEG_INFINITY..after[0][0], through: after[0], slope: 0.0 },
        }
    }
}

struct Piece {
    span: std::ops::Range<f64>,
    through: [f64; 2],
    slope: f64,
}
