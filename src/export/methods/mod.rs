//! A report's methods text, made from what ran.

mod models;
mod sample;

use crate::citation::Citation;
use crate::estimate::{IntervalFor, Quantity, refitted};
use crate::figure::format::count;
use crate::infer::small_sample::EventCount;
use crate::infer::{Adjusted, Route};
use crate::sample::roles::{MU0, MU1, PREDICTION};
use crate::study::nuisance::Scheme;
use crate::study::{Context, Findings, Report, ate, cate};
use crate::table::format_number;
use crate::weigh::{Estimand, Origin};

const E_VALUE: Citation = Citation::new(
    "VanderWeele and Ding 2017",
    "VanderWeele TJ, Ding P. Sensitivity analysis in observational research: introducing the E-value. Annals of Internal \
     Medicine 2017;167:268-274.",
);
const BOUNDS: Citation = Citation::new(
    "Chernozhukov et al. 2022",
    "Chernozhukov V, Cinelli C, Newey W, Sharma A, Syrgkanis V. Long story short: omitted variable bias in causal machine \
     learning. NBER Working Paper 30302, 2022.",
);
const BLP: Citation = Citation::new(
    "Chernozhukov et al.",
    "Chernozhukov V, Demirer M, Duflo E, Fernández-Val I. Generic machine learning inference on heterogeneous treatment \
     effects in randomized experiments. arXiv:1712.04802.",
);
const ISOTONIC_EFFECTS: Citation = Citation::new(
    "van der Laan et al. 2023",
    "van der Laan L, Ulloa-Pérez E, Carone M, Luedtke A. Causal isotonic calibration for heterogeneous treatment effects. \
     ICML 2023, PMLR 202.",
);

#[derive(Default)]
pub struct Methods {
    pub paragraphs: Vec<String>,
    pub citations: Vec<Citation>,
}

pub fn of(context: &Context, report: &Report) -> Methods {
    let mut methods = Methods::default();
    match &report.findings {
        Findings::Ate(findings) => methods.of_estimate(context, findings),
        Findings::Cate(cate::Findings::Table(studied)) => methods.of_effects(context, studied),
        _ => methods.paragraphs.push(context.study.about.into()),
    }
    methods
}

impl Methods {
    fn begin(&mut self) {
        self.paragraphs.push(String::new());
    }

    fn say(&mut self, sentence: impl AsRef<str>) {
        if let Some(paragraph) = self.paragraphs.last_mut() {
            *paragraph += &format!("{}{}", if paragraph.is_empty() { "" } else { " " }, sentence.as_ref());
        }
    }

    /// The citation in brackets, after a space.
    fn cite(&mut self, citation: impl Into<Option<Citation>>) -> String {
        let Some(citation) = citation.into() else { return String::new() };
        if !self.citations.contains(&citation) {
            self.citations.push(citation);
        }
        format!(" ({})", citation.short)
    }

    fn of_estimate(&mut self, context: &Context, findings: &ate::Findings) {
        let (analysis, adjusted) = (&findings.analysis, findings.analysis.adjusted());
        self.sample(context, &analysis.selection, &findings.rows);
        self.models(
            context,
            &analysis.setup.nuisance.learning,
            &analysis.prepared.models,
            analysis.setup.pipeline.calibrator,
        );
        self.estimate(&adjusted, findings.resamples);
        let largest = findings.reported.calibrated.assessment.max_smd;
        if largest.is_finite() {
            self.say(format!("After weighting, the largest standardised mean difference was {largest:.3}."));
        }
        if let Some(by) = &findings.by {
            self.groups(&by.column);
        }
        let e_value = self.cite(E_VALUE);
        self.say(format!("The E-value{e_value} gauges the confounding that would explain the effect away."));
        if findings.bounds.is_some() {
            let source = self.cite(BOUNDS);
            self.say(format!(
                "So do the omitted-variable bounds{source}, beside the strength of the measured covariates."
            ));
        }
        self.close(context);
    }

    fn of_effects(&mut self, context: &Context, studied: &cate::Studied) {
        let (settings, learning) = (&context.settings, &studied.setup.nuisance.learning);
        self.sample(context, &studied.selection, &studied.rows);
        self.models(context, learning, &studied.scores.models, studied.setup.calibrator);
        for (role, what) in
            [(MU0, "Outcomes under control"), (MU1, "Outcomes under treatment"), (PREDICTION, "Predicted effects")]
        {
            settings
                .optional_text(&role)
                .inspect(|column| self.say(format!("{what} were taken from the column {column}.")));
        }
        if let Some(Scheme { folds, .. }) = studied.scheme {
            self.say(format!(
                "Effects were predicted out of fold ({folds} folds) from the pseudo-outcomes, a DR-learner, by {}.",
                learning.fitting.prose()
            ));
        }
        self.estimate(&studied.scores.adjusted(&studied.method), 0);
        let (line, steps) = (self.cite(BLP), self.cite(ISOTONIC_EFFECTS));
        self.say(format!(
            "Each row's doubly robust pseudo-outcome was regressed on its prediction by least squares{line}, by isotonic \
             regression{steps} and by a monotone spline. Subgroups were proposed on a random half of the sample, and confirmed \
             and estimated on the other. The targeting and Qini curves compare the mean pseudo-outcome of the rows with the \
             highest predictions with that of all."
        ));
        if let Some(by) = &studied.by {
            self.groups(&by.column);
        }
        self.close(context);
    }

    fn estimate(&mut self, adjusted: &Adjusted, resamples: usize) {
        let input = &adjusted.input;
        let (observed, policy, prose) = (input.observed(), input.method.policy, (input.method.estimator.prose)(input));
        let population = match policy.estimand {
            Estimand::Ate => "all the rows analysed (the ATE)".into(),
            Estimand::Att => format!("the {} (the ATT)", observed.arms.rows_in_words(observed.arms.treated)),
            Estimand::Ato => "the rows that could have been in any arm, by overlap weights (the ATO)".into(),
        };
        let measure = match &observed.response.follow_up {
            Some(follow_up) => format!("difference in risk by time {}", format_number(follow_up.horizon)),
            None => {
                if observed.response.is_event() { "difference in risk" } else { "difference in mean outcome" }.into()
            }
        };
        self.begin();
        let source = self.cite(prose.citation);
        self.say(format!(
            "The effect is the {measure} among {population}. It was estimated by {}{source}.",
            prose.estimate
        ));
        if policy.trim > 0.0 {
            self.say(format!(
                "Rows whose calibrated chance of some arm was below {} were trimmed, so the effect is for the others.",
                policy.trim
            ));
        }
        if policy.cap.is_finite() {
            self.say(format!(
                "Weights were capped at {}, which changed {} of them.",
                policy.cap,
                count(adjusted.weighting.capped_rows.len())
            ));
        }
        adjusted.weighting.notice.as_ref().inspect(|notice| self.say(&notice.message));
        if observed.response.follow_up.is_some() {
            if !input.method.estimator.needs_outcome_models {
                self.say("Censoring was taken to be independent of the event within each weighted arm.");
            }
            self.say(
                "The restricted mean is the area between the curves up to that time. The hazard ratio is from a weighted Cox \
                 model of all follow-up, with Efron's handling of ties and a robust error.",
            );
        }
        self.interval(adjusted, prose.error, resamples);
    }

    fn interval(&mut self, adjusted: &Adjusted, error: &str, resamples: usize) {
        let (input, observed) = (&adjusted.input, adjusted.input.observed());
        let is_clustered = observed.sampling.units().is_some();
        if resamples > 0 {
            let drawn = if is_clustered { "sampling units within their strata" } else { "rows" };
            self.say(format!("The standard error comes from {} bootstrap resamples of the {drawn}, each fitted and calibrated afresh.", count(resamples)));
        } else {
            let fits = match (adjusted.route(), &input.propensity.arm.origin) {
                (Route::Fixed, _) => "with the scores taken as known",
                (Route::Imbalance, _) => {
                    "adjusted by linear outcome models, and includes the bias that these find in the remaining imbalance"
                }
                (Route::Stacked, Origin::Logistic(_)) => {
                    "stacked with the equations of the logistic model and of any logistic or balancing calibrator"
                }
                (Route::Stacked, _) => "stacked with the equations of any logistic or balancing calibrator",
            };
            self.say(format!(
                "The standard error comes from {error}{}, {fits}.",
                if is_clustered { ", summed by sampling unit" } else { "" }
            ));
        }
        let is_widened = adjusted.leverage(&adjusted.outcome(Quantity::Mean)).is_some();
        if refitted::limits_weights(input) {
            self.say("In weighting the residuals, no weight was let exceed its arm's mean weight times the greater of 2 and a fifth of the square root of the arm's rows.");
        }
        if input.method.estimator.needs_outcome_models && input.modelled.is_refitted() && resamples == 0 {
            self.say("The influence values were the out-of-fold residuals times the weights that the correction implies, and the square of that correction was added to each arm's variance.");
        }
        if is_widened && resamples == 0 {
            self.say("Residuals were enlarged for their leverage, as in a jackknife.");
        }
        if EventCount::of(observed, &adjusted.weighting.weights, None).iter().any(EventCount::is_few) {
            self.say(
                "An arm with fewer than five events, or non-events, was given the variance of half an event more.",
            );
        }
        let distribution = match (is_widened, is_clustered) {
            _ if adjusted.minds_tails() => "Student's t, with Satterthwaite's degrees of freedom or, if fewer, the effective number of rows behind the variance, taken as at least 3".into(),
            (true, _) => "Student's t, with Satterthwaite's degrees of freedom".into(),
            (false, true) => format!("Student's t on {} degrees of freedom", observed.sampling.freedom()),
            (false, false) => "the normal distribution".into(),
        };
        let is_for_sample = input.method.interval_for == IntervalFor::Sample && resamples == 0;
        self.say(format!(
            "The 95% intervals use {distribution}{}.",
            if is_for_sample { ", and are for the mean effect of these very rows" } else { "" }
        ));
    }

    fn groups(&mut self, column: &str) {
        self.say(format!(
            "The effect in each group of {column} comes from the same models, and a Wald test compares the groups."
        ));
    }

    fn close(&mut self, context: &Context) {
        self.begin();
        self.say(
            "The estimate is causal only if every confounder was adjusted for and each row could have been in any arm.",
        );
        let seed = context.settings.text(&crate::study::parameters::SEED);
        self.say(format!("The analysis used postcal {}, with the seed {seed}.", env!("CARGO_PKG_VERSION")));
    }
}
