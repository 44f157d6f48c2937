//! Isotonic regression by pooling adjacent violators.

use wide::f64x2;

/// A run of rows that share one fitted value.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Step {
    /// The least and the greatest `x` in the run.
    pub from: f64,
    pub to: f64,
    /// The weighted sum of `y`, and the sum of the weights.
    pub sum: f64,
    pub weight: f64,
}

impl Step {
    pub fn value(&self) -> f64 {
        self.sum / self.weight
    }
}

/// The increasing step function nearest to `y` in weighted least squares. `x` is ascending; equal `x` share a step.
pub fn fit(x: &[f64], y: &[f64], weights: &[f64]) -> Vec<Step> {
    let (mut pools, mut ends) = pool_ties(x, y, weights);
    // Which neighbours to pool is a coin toss in noisy data, so sweeps without branches do most of the pooling.
    let mut before = usize::MAX;
    while pools.len() < before / 4 * 3 {
        before = pools.len();
        pool_falling_runs(&mut pools, &mut ends);
    }
    let mut kept = 0;
    for next in 0..pools.len() {
        let mut pool = pools[next];
        while kept > 0 && falls(pools[kept - 1], pool).all() {
            kept -= 1;
            pool += pools[kept];
        }
        (pools[kept], ends[kept]) = (pool, ends[next]);
        kept += 1;
    }
    let mut start = 0;
    let step = |(pool, &end): (&Pool, &u32)| {
        let [sum, weight] = pool.to_array();
        Step { from: x[std::mem::replace(&mut start, end as usize)], to: x[end as usize - 1], sum, weight }
    };
    pools[..kept].iter().zip(&ends).map(step).collect()
}

/// The weighted sum and the weight of some neighbouring rows.
type Pool = f64x2;

/// In both lanes, whether the later pool's mean is no greater.
#[inline(always)]
fn falls(earlier: Pool, later: Pool) -> f64x2 {
    let swapped = |lanes: f64x2| f64x2::from([lanes.to_array()[1], lanes.to_array()[0]]);
    let [left, right] = (earlier * swapped(later)).to_array();
    f64x2::splat(left).simd_ge(f64x2::splat(right))
}

/// The pools, and the row after each.
fn pool_ties(x: &[f64], y: &[f64], weights: &[f64]) -> (Vec<Pool>, Vec<u32>) {
    let (mut pools, mut ends) = (Vec::with_capacity(x.len()), Vec::with_capacity(x.len()));
    let mut pool = Pool::ZERO;
    for (row, (&y, &weight)) in y.iter().zip(weights).enumerate() {
        pool += Pool::from([y * weight, weight]);
        if x.get(row + 1) != Some(&x[row]) {
            pools.push(std::mem::take(&mut pool));
            ends.push(row as u32 + 1);
        }
    }
    (pools, ends)
}

#[inline(never)]
fn pool_falling_runs(pools: &mut Vec<Pool>, ends: &mut Vec<u32>) {
    let Some(&first) = pools.first() else { return };
    let (mut earlier, mut run, mut last) = (first, first, 0);
    for next in 1..pools.len() {
        let (pool, joins) = (pools[next], falls(earlier, pools[next]));
        (earlier, run) = (pool, pool + (run & joins));
        last += usize::from(joins.to_bitmask() == 0);
        (pools[last], ends[last]) = (run, ends[next]);
    }
    pools.truncate(last + 1);
    ends.truncate(last + 1);
}

/// The fitted value at any `x`: that of the last step to start at or below it, and constant beyond the ends.
pub fn value_at(steps: &[Step], x: f64) -> f64 {
    steps[steps.partition_point(|step| step.from <= x).saturating_sub(1)].value()
}
