//! Which models were fitted, and how their scores were calibrated.

use super::Methods;
use crate::calibrate::propensity::Calibrator;
use crate::citation::Citation;
use crate::learn::hazard::Ending;
use crate::sample::roles::SCORE;
use crate::study::Context;
use crate::study::nuisance::{Learning, Models, Scheme, Subject};
use crate::words::{counted_rows, joined};

const CALIBRATION: Citation = Citation::new(
    "Gutman et al. 2024",
    "Gutman R, Karavani E, Shimoni Y. Improving inverse probability weighting by postcalibrating its propensity scores. \
     Epidemiology 2024;35:473-480.",
);

impl Methods {
    pub(super) fn models(&mut self, context: &Context, learning: &Learning, models: &Models, calibrator: &Calibrator) {
        let (observed, supplied) = (&models.modelled.observed, context.settings.optional_text(&SCORE));
        self.begin();
        supplied.as_ref().inspect(|column| self.say(format!("Propensity scores were taken from the column {column}.")));
        let subjects = models.learned.iter().map(|(subject, ..)| match subject {
            Subject::Arm => "the chance of each arm (the propensity score)",
            Subject::BeingSeen => "the chance of having an outcome in each arm",
            Subject::Outcome => "the outcome under each arm",
            Subject::Hazard(Ending::Event) => "the hazard of the event under each arm",
            Subject::Hazard(Ending::Leaving) => "the hazard of leaving follow-up",
        });
        if let Some((_, Scheme { folds, repeats }, _)) = models.learned.first() {
            let fitted = match (folds, repeats) {
                (1, _) => "on all the rows".into(),
                (_, 1) => format!("out of fold, in {folds} folds"),
                _ => format!("out of fold, in {folds} folds drawn {repeats} times"),
            };
            self.say(format!(
                "From the covariates, {} {} estimated by {}, {fitted}.",
                joined(subjects),
                if models.learned.len() > 1 { "were" } else { "was" },
                learning.fitting.prose()
            ));
        }
        if models.modelled.is_refitted() {
            self.say(
                "The predicted outcomes were then corrected by a lightly penalised regression of their residuals, in all \
                 rows, on the arm, the covariates (given four rows for each) and the terms of a series and of splines.",
            );
        }
        // Effect predictors take a supplied score as it is.
        let calibrates_arm = supplied.is_none() || context.study.name == "ate";
        let calibrated = [
            calibrates_arm.then_some("propensity scores"),
            models.raw.seen.as_ref().map(|_| "chances of having an outcome"),
        ];
        match joined(calibrated.into_iter().flatten()) {
            nothing if nothing.is_empty() || !calibrator.changes_scores() => {
                self.say("The scores were not calibrated.")
            }
            scores => {
                let (practice, source) = (self.cite(CALIBRATION), self.cite(calibrator.citation));
                self.say(format!("The {scores} were calibrated{practice} by {}{source}.", calibrator.prose));
            }
        }
        if let Some(seen) = &observed.response.seen {
            let lost = counted_rows(seen.iter().filter(|&&seen| seen == 0.0).count());
            self.say(format!(
                "The {lost} without an outcome stayed in the population, and the others were weighted by the inverse of their \
                 chance of having one. This takes outcomes to be missing at random, given the arm and the covariates."
            ));
        }
        if observed.response.follow_up.is_some() && learning.learns_outcome {
            self.say("Censoring was allowed to depend on the arm and the covariates, through a doubly robust transformation of each row's follow-up.");
        }
    }
}
