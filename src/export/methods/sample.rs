//! Which rows and columns were analysed.

use super::Methods;
use crate::figure::format::{count, counted};
use crate::sample::Selection;
use crate::sample::roles::{EVENT, INTERACTIONS, SAMPLING_STRATA, SAMPLING_WEIGHTS, SQUARES};
use crate::study::Context;
use crate::study::reading::READING;
use crate::study::source::Rows;
use crate::words::joined;

impl Methods {
    pub(super) fn sample(&mut self, context: &Context, selection: &Selection, rows: &Rows) {
        let (settings, observed, labels) = (&context.settings, &selection.observed, &selection.labels);
        let file = match (&context.file_name, context.file_id) {
            (_, None) => "the NHEFS example that comes with postcal".into(),
            (Some(name), _) => format!("the file {name}"),
            (None, _) => "a table".to_owned(),
        };
        let options = READING.iter().map(|option| (option.label.to_lowercase(), settings.get(option).text()));
        let options =
            joined(options.filter(|(_, value)| !value.is_empty()).map(|(label, value)| format!("{label} {value}")));
        self.begin();
        self.say(format!(
            "The data are {} from {file}{}.",
            counted(rows.read, "row"),
            if options.is_empty() { options } else { format!(", read with {options}") }
        ));
        if !rows.excluded.is_empty() {
            self.say(format!(
                "Left out were {}.",
                joined(rows.excluded.iter().map(|step| format!("{} {}", counted(step.rows, "row"), step.reason)))
            ));
        }
        let arms = &observed.arms;
        self.say(format!(
            "The analysis has {}, of which {} had {} = {}.",
            counted(rows.used, "row"),
            count(rows.treated),
            labels.treatment,
            arms.labels[arms.treated]
        ));
        let event = settings.optional_text(&EVENT).map(|value| format!(" = {value}")).unwrap_or_default();
        let time = labels.time.as_ref().map(|time| format!(", with follow-up time {time}")).unwrap_or_default();
        self.say(format!(
            "It compares {} = {} with {} on the outcome {}{event}{time}.",
            labels.treatment,
            joined(&arms.labels[1..]),
            arms.labels[0],
            labels.outcome
        ));
        self.covariates(context, selection);
        if let Some(column) = settings.optional_text(&SAMPLING_WEIGHTS) {
            self.say(format!("The sampling weights in {column} entered every model, diagnostic and estimate."));
        }
        if let Some(counts) = &selection.units {
            let units = counts
                .cluster
                .as_ref()
                .map_or("Rows".into(), |column| format!("The {} clusters of {column}", count(counts.units)));
            let strata = settings
                .optional_text(&SAMPLING_STRATA)
                .map(|column| format!(", within the {} strata of {column}", count(counts.strata)));
            self.say(format!("{units} were the sampling units{}.", strata.unwrap_or_default()));
        }
    }

    fn covariates(&mut self, context: &Context, selection: &Selection) {
        let (settings, variables) = (&context.settings, &selection.observed.covariates.variables);
        if variables.is_empty() {
            return self.say("There were no covariates.");
        }
        let told = variables.iter().map(|variable| {
            let name = (variable.label != variable.name).then(|| variable.name.clone());
            let levels = (!variable.levels.is_empty()).then(|| counted(variable.levels.len(), "level"));
            match Vec::from_iter(name.into_iter().chain(levels)).join(", ") {
                more if more.is_empty() => variable.label.clone(),
                more => format!("{} ({more})", variable.label),
            }
        });
        self.say(format!("The covariates were {}.", joined(told)));
        let terms = [(SQUARES, "the squares of"), (INTERACTIONS, "the products")]
            .map(|(role, what)| (what, settings.texts(&role)));
        let terms = joined(
            terms
                .iter()
                .filter(|(_, names)| !names.is_empty())
                .map(|(what, names)| format!("{what} {}", joined(*names))),
        );
        if !terms.is_empty() {
            self.say(format!("The models also had {terms}."));
        }
        let with_gaps =
            joined(variables.iter().filter(|variable| variable.gaps.is_some()).map(|variable| &variable.label));
        if !with_gaps.is_empty() {
            self.say(format!(
                "Values were missing from {with_gaps}: a missing number was filled with the median and marked by an indicator, \
                 and a missing category was a level of its own."
            ));
        }
    }
}
