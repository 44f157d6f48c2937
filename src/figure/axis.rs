//! A chart's scales.

use super::format::number;
use crate::numeric::math::ln;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Axis {
    pub title: String,
    pub scale: Scale,
    pub from: f64,
    pub to: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Scale {
    Linear,
    Log,
    /// Named positions 0, 1, 2 and so on. On the y axis they run downwards.
    Bands(Vec<String>),
}

impl Axis {
    /// An empty or infinite range becomes a usable one.
    pub fn linear(title: impl Into<String>, from: f64, to: f64) -> Self {
        let (from, to) = if (to - from).is_finite() && from <= to { (from, to) } else { (0.0, 1.0) };
        let least = (from.abs() * 1e-9).max(1e-200);
        let margin = if to - from > least { 0.0 } else { (from.abs() / 10.0).max(f64::from(from.abs() < 1e-190)) };
        Self { title: title.into(), scale: Scale::Linear, from: from - margin, to: to + margin }
    }

    pub fn log(title: impl Into<String>, from: f64, to: f64) -> Self {
        let (from, to) = if from > 0.0 && from < to && (to / from).is_finite() { (from, to) } else { (0.1, 10.0) };
        Self { title: title.into(), scale: Scale::Log, from, to }
    }

    pub fn bands(title: impl Into<String>, names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        let names: Vec<String> = names.into_iter().map(Into::into).collect();
        Self { title: title.into(), from: -0.5, to: names.len().max(1) as f64 - 0.5, scale: Scale::Bands(names) }
    }

    /// Round ends that hold all the finite values.
    pub fn around(title: impl Into<String>, values: impl IntoIterator<Item = f64>) -> Self {
        let (low, high) = span(values.into_iter());
        let Self { title, from, to, .. } = Self::linear(title, low, high);
        let step = round_below((to - from) / 5.0);
        let margin = |end: f64| if end == 0.0 { 0.0 } else { (to - from) / 50.0 };
        Self::linear(title, ((from - margin(from)) / step).floor() * step, ((to + margin(to)) / step).ceil() * step)
    }

    /// Ends of 1, 2 or 5 times a power of ten that hold all the positive values.
    pub fn log_around(title: impl Into<String>, values: impl IntoIterator<Item = f64>) -> Self {
        let (low, high) = span(values.into_iter().filter(|&value| value > 0.0));
        Self::log(title, round_below(low / 1.1), 1.0 / round_below(1.0 / (high * 1.1)))
    }

    /// Stretched, where it must be, to hold the finite values with a little to spare.
    pub fn holding(&self, values: impl IntoIterator<Item = f64>) -> Self {
        let (low, high) = span(values.into_iter());
        let spare = (self.to.max(high) - self.from.min(low)) / 30.0;
        Self::linear(&self.title, self.from.min(low - spare), self.to.max(high + spare))
    }

    /// From three to six multiples of a round step that lie on a linear axis.
    pub fn round_values(&self) -> Vec<f64> {
        let step = round_below((self.to - self.from) / 2.3);
        let first = (self.from / step).ceil();
        (0..6)
            .map(|count| (first + f64::from(count)) * step)
            .take_while(|&value| value <= self.to * (1.0 + 1e-9))
            .collect()
    }

    /// How far along the axis a value lies: 0 at one end and 1 at the other.
    pub fn share(&self, value: f64) -> f64 {
        let share = match self.scale {
            Scale::Log => ln(value.max(f64::MIN_POSITIVE) / self.from) / ln(self.to / self.from),
            _ => (value - self.from) / (self.to - self.from),
        };
        share.clamp(-1e6, 1e6)
    }

    pub fn has_bands(&self) -> bool {
        matches!(self.scale, Scale::Bands(_))
    }

    /// The bands' names; none on a scale of numbers.
    pub fn names(&self) -> &[String] {
        if let Scale::Bands(names) = &self.scale { names } else { &[] }
    }

    /// A value in words, with numbers written by `write`.
    pub fn text(&self, value: f64, write: fn(f64) -> String) -> String {
        match &self.scale {
            Scale::Bands(names) => names.get(value.round() as usize).cloned().unwrap_or_else(|| number(value)),
            _ => write(value),
        }
    }
}

fn span(values: impl Iterator<Item = f64>) -> (f64, f64) {
    crate::numeric::summary::extent(&values.filter(|value| value.is_finite()).collect::<Vec<_>>())
}

/// The greatest 1, 2 or 5 times a power of ten that is at most `value`.
fn round_below(value: f64) -> f64 {
    let power = libm::exp10(libm::log10(value).floor());
    [5.0, 2.0].into_iter().map(|digit| digit * power).find(|&round| round <= value).unwrap_or(power)
}
