//! R and Python scripts that recompute each contrast and its interval from the exported rows.
//!
//! They name only the columns that the export adds, so no text of the user's ever becomes code.

use super::columns::{arm_name, score_name, stamp};
use super::language::Language;
use crate::estimate::{Quantity, Step, aipw};
use crate::infer::small_sample::{LEAST_TAIL_FREEDOM, MOST_SHARE};
use crate::infer::{Adjusted, Route};
use crate::study::ate::Findings;
use crate::weigh::{Estimand, Origin};

struct Script<'a> {
    language: &'a Language,
    adjusted: Adjusted<'a>,
    /// The terms per row of in-sample outcome models, where residuals are widened for them.
    leverage: Option<f64>,
    text: String,
}

/// The rows' pseudo-values of one arm's weighted Kaplan-Meier risk, whose weighted mean is that risk.
const KAPLAN_MEIER: [Step; 7] = [
    ("failed", "total_by(a * w * event, time)"),
    ("left", "total_up_to(a * w, -time) - failed"),
    ("hazard", "where(failed > 0, failed / (failed + left), 0)"),
    ("ties", "total_by(1 + 0 * time, time)"),
    ("survival", "exp(sum(log(1 - where(hazard < 1, hazard, 1)) / ties))"),
    ("jump", "where((failed > 0) & (survival > 1e-12), sum(a * w) * survival / left, 0)"),
    ("y", "1 - survival + event * jump - total_up_to(hazard * jump / ties, time)"),
];

pub fn write(language: &Language, findings: &Findings) -> String {
    let (adjusted, estimate) =
        (findings.analysis.adjusted(), findings.reported.calibrated.assessment.effect().estimate);
    let reported = if estimate.is_finite() { estimate.to_string() } else { "which does not exist".into() };
    let preamble = language
        .preamble
        .replace("{stamp}", &stamp(findings).to_string())
        .replace("{rows}", &adjusted.input.observed().row_count().to_string());
    let text = format!(
        "# Recomputes postcal's estimate, {reported}, and its interval, from rows.csv in the working folder.\n{preamble}"
    );
    let mut script =
        Script { language, adjusted, leverage: adjusted.leverage(&adjusted.outcome(Quantity::Mean)), text };
    script.sample();
    script.weights();
    adjusted.input.arms().all().for_each(|arm| script.arm(arm));
    for arm in adjusted.input.arms().all().skip(1) {
        let draws = findings.draws.iter().map(|draw| &draw.measures.calibrated.means);
        script.contrast(arm, &Vec::from_iter(draws.map(|means| (means[arm] - means[0]).to_string())));
    }
    script.text
}

impl Script<'_> {
    fn say(&mut self, comment: &str) {
        self.text += &format!("\n# {comment}\n");
    }

    fn set(&mut self, name: &str, value: impl AsRef<str>) {
        self.text += &format!("{name} {} {}\n", self.language.assign, value.as_ref());
    }

    fn read(&mut self, name: &str, column: &str) {
        self.set(name, format!("column(\"{column}\")"));
    }

    fn steps(&mut self, steps: &[Step], arm: usize) {
        steps.iter().for_each(|(name, value)| self.set(name, value.replace("{arm}", &arm.to_string())));
    }

    /// A sum with a term for each arm, in which `{k}` stands for its number.
    fn over_arms(&self, term: &str) -> String {
        Vec::from_iter(self.adjusted.input.arms().all().map(|arm| term.replace("{k}", &arm.to_string()))).join(" + ")
    }

    fn sample(&mut self) {
        let (observed, estimator) = (self.adjusted.input.observed(), self.adjusted.input.method.estimator);
        self.say("arm: from 0, the reference; y: outcome; s: sampling weight.");
        self.read("arm", arm_name(observed));
        self.read("y", "postcal_outcome");
        if observed.response.seen.is_some() {
            self.read("seen", "postcal_seen");
            self.set("y", "where(seen == 1, y, 0)");
        }
        self.set(
            "s",
            if observed.sampling.unequal_weights().is_some() {
                "column(\"postcal_sampling_weight\")"
            } else {
                "1 + 0 * y"
            },
        );
        if let Some(follow_up) = &observed.response.follow_up {
            self.read("time", "postcal_time");
            self.set("event", format!("y * (time <= {})", follow_up.horizon));
            if estimator.needs_outcome_models {
                self.say("The event by the horizon, transformed for censoring by the hazard models.");
                self.read("y", "pseudo_outcome");
            }
        } else if observed.response.is_event() {
            self.set("event", "y");
        }
        if observed.sampling.units().is_some() {
            self.read("unit", "postcal_unit");
            self.read("units", "postcal_stratum_units");
        }
    }

    fn weights(&mut self) {
        let input = self.adjusted.input;
        let (policy, chances, treated) = (input.method.policy, &*input.propensity.arm, input.arms().treated);
        if !input.method.estimator.inverts_scores {
            self.say("w: what each row counts for, given its matches or its stratum; h: its part in the population.");
            self.read("w", "weight");
            return if !self.adjusted.weighting.population.is_empty() {
                self.read("h", "population_share")
            };
        }
        self.say("p: calibrated chance of each arm; w: weight; h: part in the population.");
        input.arms().scored().for_each(|arm| self.read(&format!("p{arm}"), &score_name("calibrated", chances, arm)));
        if chances.scores.len() == 1 {
            self.set("p0", "1 - p1");
        }
        self.set("own", self.over_arms("(arm == {k}) * p{k}"));
        let (tilt, ratio) = match policy.estimand {
            Estimand::Ate => ("1".into(), "1 / own".into()),
            Estimand::Att => (format!("p{treated}"), format!("where(arm == {treated}, 1, p{treated} / own)")),
            Estimand::Ato => (
                format!("1 / ({})", self.over_arms("1 / p{k}")),
                format!("1 / ({})", self.over_arms("where(arm == {k}, 1, own / p{k})")),
            ),
        };
        self.set("ratio", ratio);
        if policy.trim > 0.0 {
            let tests = input.arms().scored().map(|arm| format!("(p{arm} >= {0}) & (p{arm} <= 1 - {0})", policy.trim));
            self.set("s", format!("s * ({})", Vec::from_iter(tests).join(" & ")));
            self.set("ratio", "where(s > 0, ratio, 0)");
        }
        self.set(
            "w",
            if policy.cap.is_finite() {
                format!("s * where(ratio > {0}, {0}, ratio)", policy.cap)
            } else {
                "s * ratio".into()
            },
        );
        if input.propensity.seen.is_some() {
            self.set("w", "where(seen == 1, w / column(\"chance_seen\"), 0)");
        }
        self.set("tilted", format!("s * {tilt}"));
        let realised = match (policy.estimand, &chances.origin) {
            (Estimand::Att, _) => format!("s * (arm == {treated})"),
            (Estimand::Ato, Origin::Learned) => "s * ratio ** 2".into(),
            _ => "tilted".into(),
        };
        self.set("realised", realised);
    }

    fn arm(&mut self, arm: usize) {
        let (input, route) = (self.adjusted.input, self.adjusted.route());
        let (observed, estimator) = (input.observed(), input.method.estimator);
        self.say(&format!("Arm {arm}: its mean, and each row's influence on that."));
        self.set("a", format!("1 * (arm == {arm})"));
        if estimator.inverts_scores {
            self.set("h", if self.adjusted.weighting.population_follows_scores { "tilted" } else { "realised" });
        }
        if observed.response.follow_up.is_some() && !estimator.needs_outcome_models {
            self.steps(&KAPLAN_MEIER, arm);
        }
        self.set("other", "0");
        self.steps(&(estimator.script)(&input), arm);
        self.set(&format!("mean{arm}"), if observed.response.is_event() { "min(max(mean, 0), 1)" } else { "mean" });
        if route == Route::Imbalance {
            self.say("Linear outcome models tell the error that imbalance leaves from noise.");
            self.set("h", "realised");
            self.steps(&aipw::SCRIPT, arm);
            self.set(&format!("bias{arm}"), format!("mean{arm} - mean"));
        }
        self.set("share", "a * w / sum(a * w)");
        if let Some(leverage) = self.leverage {
            self.set("pull", if observed.sampling.units().is_some() { "total_by(share, unit)" } else { "share" });
            self.set(
                "weighted",
                format!("weighted / (1 - where(pull < {MOST_SHARE}, pull, {MOST_SHARE})) / (1 - {leverage}) ** 0.5"),
            );
            self.set(&format!("spread{arm}"), "sum(share * pull)");
        }
        let population = if self.adjusted.counts_population() { " + population" } else { "" };
        let fits = if route == Route::Stacked {
            format!(" + column(\"fit_influence_{arm}\")  # through the fitted scores")
        } else {
            String::new()
        };
        self.set(&format!("influence{arm}"), format!("weighted{population}{fits}"));
        self.set(&format!("other{arm}"), "other");
        if observed.response.is_event() {
            self.set("fewest", "min(sum((share > 0) * event), sum((share > 0) * (1 - event)))");
            self.set(&format!("unseen{arm}"), "(fewest < 5) * 0.5 * sum(share ** 2) ** 2  # half an event more");
        }
    }

    /// `draws` are the bootstrap's, if it ran.
    fn contrast(&mut self, arm: usize, draws: &[String]) {
        let observed = self.adjusted.input.observed();
        self.say(&format!("Arm {arm} against the reference."));
        self.set("estimate", format!("mean{arm} - mean0"));
        if draws.is_empty() {
            self.set("influence", format!("influence{arm} - influence0"));
            let clustered = "sum(units / (units - 1) * influence * (total_by(influence, unit) - total_by(influence, column(\"postcal_stratum\")) / units))";
            let of_rows = if observed.sampling.units().is_some() { clustered } else { "sum(influence ** 2)" };
            self.set("variance", format!("{of_rows} + other{arm} + other0"));
        } else {
            let ([open, close], lines) =
                (self.language.vector, Vec::from_iter(draws.chunks(4).map(|line| line.join(", "))));
            self.set("resampled", format!("{open}\n    {}\n{close}", lines.join(",\n    ")));
            self.set("variance", "var(resampled)");
        }
        if observed.response.is_event() {
            self.set("variance", format!("variance + unseen{arm} + unseen0"));
        }
        self.set("freedom", observed.sampling.freedom().to_string().replace("inf", "Inf"));
        for other in observed.arms.all().skip(1).filter(|_| self.leverage.is_some()).collect::<Vec<_>>() {
            let uncertainty = |arm: usize| format!("spread{arm} ** 2 / max(1 / spread{arm} - 1, 1)");
            self.set(
                "freedom",
                format!("min(freedom, (spread0 + spread{other}) ** 2 / ({} + {}))", uncertainty(0), uncertainty(other)),
            );
        }
        for other in observed.arms.all().skip(1).filter(|_| self.adjusted.minds_tails()).collect::<Vec<_>>() {
            self.set("squares", format!("(influence{other} - influence0) ** 2"));
            self.set(
                "freedom",
                format!("min(freedom, max(sum(squares) ** 2 / sum(squares ** 2), {LEAST_TAIL_FREEDOM}))"),
            );
        }
        self.set("half", "student(max(freedom, 1)) * variance ** 0.5");
        if self.adjusted.route() == Route::Imbalance && draws.is_empty() {
            self.set("bias", format!("abs(bias{arm} - bias0)"));
            self.set("half", "half / student(Inf) * folded(bias * student(Inf) / half)");
            self.set("variance", "variance + bias ** 2");
        }
        let ends = if observed.response.is_event() {
            "max(estimate - half, -1), min(estimate + half, 1)"
        } else {
            "estimate - half, estimate + half"
        };
        self.text += &format!("show(estimate, variance ** 0.5, {ends})\n");
    }
}
