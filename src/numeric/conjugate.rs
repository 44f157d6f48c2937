//! Conjugate gradients, for positive definite systems whose matrix is too large to form.

use super::vector::{add_scaled, dot};

/// Rounding error can keep an ill-conditioned system from ever meeting its tolerance.
const MOST_STEPS: usize = 300;

/// Solves `matrix(x) = right_side`, until the residual is `tolerance` of what it was. `diagonal` is roughly the matrix's.
pub fn solve(matrix: impl Fn(&[f64]) -> Vec<f64>, diagonal: &[f64], right_side: &[f64], tolerance: f64) -> Vec<f64> {
    let scaled = |values: &[f64]| -> Vec<f64> { values.iter().zip(diagonal).map(|(value, own)| value / own).collect() };
    let (mut solution, mut residual, mut direction) =
        (vec![0.0; right_side.len()], right_side.to_vec(), scaled(right_side));
    let mut size = dot(&residual, &direction);
    let enough = size * tolerance * tolerance;
    for _ in 0..MOST_STEPS {
        if size <= enough {
            break;
        }
        let response = matrix(&direction);
        let length = size / dot(&direction, &response);
        if !length.is_finite() {
            break;
        }
        add_scaled(&mut solution, length, &direction);
        add_scaled(&mut residual, -length, &response);
        let mut next = scaled(&residual);
        let last = std::mem::replace(&mut size, dot(&residual, &next));
        add_scaled(&mut next, size / last, &direction);
        direction = next;
    }
    solution
}
