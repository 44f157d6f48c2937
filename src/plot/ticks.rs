//! The labelled values of an axis.

use crate::figure::chart::{Axis, Scale};
use crate::figure::format::{fixed, significant, trimmed};
use plotters::coord::ranged1d::Ranged;
use plotters::coord::types::RangedCoordf64;

pub const TICK_SIZE: f64 = 12.0;
/// The height of a line of a label.
pub const TICK_LINE: f64 = 13.0;

/// At most about `most` labelled values. Bands are all kept.
pub fn ticks(axis: &Axis, most: usize) -> Vec<(f64, String)> {
    match &axis.scale {
        Scale::Bands(names) => names.iter().enumerate().map(|(at, name)| (at as f64, name.clone())).collect(),
        Scale::Log => log_ticks(axis, most + 1).into_iter().map(|value| (value, trimmed(value))).collect(),
        Scale::Linear => {
            // plotters' search for round steps is made for ordinary sizes, so it is given the range in such units.
            let unit = libm::exp10(libm::log10(axis.to - axis.from).floor());
            let offset = (axis.from / unit / 10.0).floor() * 10.0;
            let range = RangedCoordf64::from(axis.from / unit - offset - 1e-6..axis.to / unit - offset + 1e-6);
            let values: Vec<f64> = range.key_points(most).into_iter().map(|value| (value + offset) * unit).collect();
            let step = if let [first, second, ..] = values[..] { second - first } else { unit };
            let decimals = (-libm::log10(step * 1.001).floor()).max(0.0) as usize;
            let write = |value: f64| match value.abs() {
                size if size < step * 1e-6 => "0".into(),
                _ if (1e-6..1e7).contains(&step) => fixed(value, decimals),
                _ => significant(value, 2),
            };
            values.into_iter().map(|value| (value, write(value))).collect()
        }
    }
}

fn log_ticks(axis: &Axis, most: usize) -> Vec<f64> {
    let powers = libm::log10(axis.from).floor() as i32..=libm::log10(axis.to).ceil() as i32;
    let at = |digits: &[f64]| -> Vec<f64> {
        let values = powers.clone().flat_map(|power| digits.iter().map(move |digit| digit * libm::exp10(power.into())));
        values.filter(|&value| (-1e-6..=1.0 + 1e-6).contains(&axis.share(value))).collect()
    };
    let decades = at(&[1.0]);
    let finer =
        [at(&[1.0, 2.0, 5.0]), at(&[1.0, 3.0])].into_iter().find(|values| values.len() <= most || decades.len() < 2);
    finer.unwrap_or_else(|| decades.iter().copied().step_by(decades.len().div_ceil(most).max(1)).collect())
}
