//! Greedy 1:1 matching without replacement, from the highest score down.

use super::neighbours::{Ties, nearer};
use crate::estimate::Input;
use crate::notice::Notice;
use crate::weigh::Weighting;

/// A row's weight is the share of its tie that was paired.
pub fn weigh(input: &Input) -> Weighting {
    let ties = Ties::new(input, &input.observed().response.values);
    let seeking = input.arms().treated;
    let (controls, treated) = (&ties.arms[1 - seeking], &ties.arms[seeking]);
    let mut unpaired = [controls, treated].map(|arm| arm.iter().map(|tie| tie.count).collect::<Vec<_>>());
    // Stacks of the control ties with rows left, each with its nearest on top.
    let (mut below, mut above): (Vec<usize>, Vec<usize>) = ((0..controls.len()).collect(), Vec::new());
    for (place, seeker) in treated.iter().enumerate().rev() {
        while let Some(passed) = below.pop_if(|&mut control| controls[control].score >= seeker.score) {
            above.push(passed);
        }
        while unpaired[1][place] > 0.0 {
            let top = |stack: &[usize]| stack.last().map(|&control| &controls[control]);
            let [_, takes_above] = nearer(seeker.score, top(&below), top(&above));
            let stack = if takes_above { &mut above } else { &mut below };
            let Some(&control) = stack.last().filter(|&&at| (controls[at].score - seeker.score).abs() <= ties.reach)
            else {
                break;
            };
            let pairs = unpaired[1][place].min(unpaired[0][control]);
            unpaired[1][place] -= pairs;
            unpaired[0][control] -= pairs;
            stack.pop_if(|_| unpaired[0][control] == 0.0);
        }
    }
    let [controls_left, treated_left] = unpaired.each_ref().map(|arm| arm.iter().fold(0.0, |total, rows| total + rows));
    let message = format!(
        "Without replacement the estimate describes the matched pairs. It leaves out {treated_left} treated rows and \
         {controls_left} controls."
    );
    let weights = ties
        .per_row(input, |arm, place| 1.0 - unpaired[usize::from(arm == seeking)][place] / ties.arms[arm][place].count);
    Weighting { weights, notice: Some(Notice::new("matched-pairs", message)), ..Weighting::default() }
}
