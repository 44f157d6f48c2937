mod neighbours;
mod pairing;

use super::{Estimator, Feature, Input, Matching, Outcome, Prose, hajek};
use crate::citation::Citation;
use crate::notice::Notice;
use crate::numeric::vector::{map_lanes, sum};
use crate::weigh::{Estimand, Linearised, Weighting};
use crate::words::counted_rows;
use neighbours::{Tie, Ties, nearer, nearest, pooled};

pub const MATCHING: Estimator = Estimator {
    name: "matching",
    label: "Matching",
    help: "Each row is compared with its nearest neighbours on the score in the other arm.",
    inverts_scores: false,
    needs_outcome_models: false,
    lacks: &[
        Feature::OverlapEstimand,
        Feature::Cap,
        Feature::SamplingWeights,
        Feature::LostOutcomes,
        Feature::SeveralArms,
        Feature::Groups,
        Feature::SampleInterval,
    ],
    options: &["replacement", "caliper"],
    weigh: |input| if input.method.matching.replacement { weigh(input) } else { pairing::weigh(input) },
    means: hajek::means,
    linearise: |input, weighting, outcome| {
        if has_own_variance(input) {
            abadie_imbens(input, weighting, outcome)
        } else {
            hajek::linearise(input, weighting, outcome)
        }
    },
    prose,
    script: |input| match has_own_variance(input) {
        false => hajek::SCRIPT.into(),
        true => vec![
            hajek::SCRIPT[0],
            ("seeks", "column(\"seeks_match\")"),
            ("weighted", "0"),
            ("population", "seeks * (where(a == 1, y, column(\"matched_outcome\")) - mean) / sum(seeks)"),
            ("other", "sum(a * column(\"reuse_variance\")) / sum(seeks) ** 2"),
        ],
    },
    columns: |input, _, outcome| {
        let names = ["seeks_match", "matched_outcome", "reuse_variance"].map(String::from);
        has_own_variance(input).then(|| names.into_iter().zip(matches(input, outcome))).into_iter().flatten().collect()
    },
};

/// Pairs and clusters take the variance of two weighted means, which errs on the wide side.
fn has_own_variance(input: &Input) -> bool {
    input.method.matching.replacement && input.observed().sampling.units().is_none()
}

fn prose(input: &Input) -> Prose {
    let Matching { replacement, caliper } = input.method.matching;
    let how = if replacement {
        "with replacement, averaging ties"
    } else {
        "1:1 without replacement, from the highest score down"
    };
    let within = caliper.map(|caliper| format!(", within a caliper of {caliper} standard deviations of its logit"));
    let estimate = format!("nearest-neighbour matching on the score{}, {how}", within.unwrap_or_default());
    if !has_own_variance(input) {
        return Prose { estimate, error: "the variance of the two matched samples' weighted means", citation: None };
    }
    let source = "Abadie A, Imbens GW. Large sample properties of matching estimators for average treatment effects. \
                  Econometrica 2006;74:235-267.";
    Prose {
        estimate,
        error: "the variance formula of Abadie and Imbens",
        citation: Some(Citation::new("Abadie and Imbens 2006", source)),
    }
}

/// What matching with replacement makes of each row of a tie.
#[derive(Clone, Copy, Default)]
struct Part {
    /// 1 if the row looks for matches and finds some, and then their mean outcome.
    seeks: f64,
    matched_outcome: f64,
    /// The sum of its shares in other rows' matches, and the sum of their squares.
    uses: f64,
    squared_uses: f64,
}

/// Each arm's parts, and the rows that found no match.
fn parts(input: &Input, ties: &Ties) -> ([Vec<Part>; 2], f64) {
    let (mut parts, mut unmatched) = (ties.arms.each_ref().map(|arm| vec![Part::default(); arm.len()]), 0.0);
    for arm in (0..2).filter(|&arm| input.method.policy.estimand != Estimand::Att || arm == input.arms().treated) {
        let (seekers, pool) = (&ties.arms[arm], &ties.arms[1 - arm]);
        for (place, matches) in nearest(seekers, pool, ties.reach).into_iter().enumerate() {
            if matches.is_empty() {
                unmatched += seekers[place].count;
                continue;
            }
            let (count, matched_outcome) = pooled(&pool[matches.clone()]);
            parts[arm][place] = Part { seeks: 1.0, matched_outcome, ..parts[arm][place] };
            for part in &mut parts[1 - arm][matches] {
                part.uses += seekers[place].count / count;
                part.squared_uses += seekers[place].count / (count * count);
            }
        }
    }
    (parts, unmatched)
}

fn weigh(input: &Input) -> Weighting {
    let ties = Ties::new(input, &input.observed().response.values);
    let (parts, unmatched) = parts(input, &ties);
    let weights = ties.per_row(input, |arm, place| parts[arm][place].seeks + parts[arm][place].uses);
    let message =
        format!("The estimate leaves out {} with no match within the caliper.", counted_rows(unmatched as usize));
    Weighting { weights, notice: (unmatched > 0.0).then(|| Notice::new("unmatched", message)), ..Weighting::default() }
}

/// For each row: whether it seeks, its matches' mean outcome, and the variance that comes of using it again.
fn matches(input: &Input, outcome: &Outcome) -> [Vec<f64>; 3] {
    let ties = Ties::new(input, &outcome.values);
    let ((parts, _), mut columns) = (parts(input, &ties), [(); 3].map(|()| vec![0.0; input.rows().len()]));
    for member in &ties.members {
        let (arm, place) = (usize::from(member.arm), member.place as usize);
        let Part { seeks, matched_outcome, uses, squared_uses } = parts[arm][place];
        let reuse =
            (uses * uses + 2.0 * seeks * uses - squared_uses) * local_variance(&ties.arms[arm], place, member.outcome);
        columns
            .iter_mut()
            .zip([seeks, matched_outcome, reuse])
            .for_each(|(column, value)| column[member.row as usize] = value);
    }
    columns
}

/// Each row's variance is taken from its nearest neighbours in its own arm.
fn abadie_imbens(input: &Input, weighting: &Weighting, outcome: &Outcome) -> Vec<Linearised> {
    let [seeks, matched, reuse] = matches(input, outcome);
    let (seekers, reuse) = (sum(&seeks), input.arms().totals(&reuse));
    let of_arm = |(arm, mean): (usize, f64)| Linearised {
        weighted: vec![0.0; seeks.len()],
        population: map_lanes(
            [&seeks, input.arms().indicator(arm), &outcome.values, &matched],
            |[seeks, a, y, matched]| seeks * (a * y + (1.0 - a) * matched - mean) / seekers,
        ),
        other_variance: reuse[arm] / (seekers * seekers),
    };
    hajek::means(input, weighting, outcome).into_iter().enumerate().map(of_arm).collect()
}

fn local_variance(arm: &[Tie], place: usize, outcome: f64) -> f64 {
    let own = arm[place];
    let (count, mean) = if own.count > 1.0 {
        (own.count - 1.0, (own.outcome_sum - outcome) / (own.count - 1.0))
    } else {
        let sides = [arm[..place].last(), arm.get(place + 1)];
        let nearest = sides.into_iter().zip(nearer(own.score, sides[0], sides[1]));
        pooled(nearest.filter_map(|(tie, is_nearest)| tie.filter(|_| is_nearest)))
    };
    count / (count + 1.0) * (outcome - mean) * (outcome - mean)
}
