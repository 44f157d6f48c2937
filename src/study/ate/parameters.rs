//! What the study takes, and the bundled example's values.

use super::bootstrap::BOOTSTRAP;
use crate::parameter::{Parameter, Settings, Topic};
use crate::sample::roles::{self, ROLES};
use crate::study::parameters::{BINS, SEED, WORKERS};
use crate::study::reading::READING;
use crate::study::{fitting, pipeline, source};
use std::sync::LazyLock;

pub static PARAMETERS: LazyLock<Vec<Parameter>> = LazyLock::new(|| {
    let for_effects = [roles::PREDICTION.name, roles::MU0.name, roles::MU1.name];
    let roles = ROLES.iter().filter(|role| !for_effects.contains(&role.name)).map(|&role| match role.name {
        "treatment" => role.derived(|settings| for_example(settings, "qsmk")),
        "outcome" => role.derived(|settings| for_example(settings, "wt82_71")),
        "covariates" => role.derived(|settings| for_example(settings, EXAMPLE_COVARIATES)),
        "categorical" => role.derived(example_categories),
        _ => role,
    });
    READING.iter().copied().chain(roles).chain(METHODS).collect()
});

const METHODS: [Parameter; 25] = [
    fitting::LEARNER.main(),
    pipeline::CALIBRATOR.default("platt-logit").main(),
    pipeline::ESTIMATOR.derived(|settings| if has_covariates(settings) { "aipw" } else { "hajek" }.into()).main(),
    Parameter { topic: Topic::Refinement, ..pipeline::ESTIMAND.main() },
    source::MISSING_OUTCOMES
        .derived(|settings| if pipeline::estimator(settings).needs_outcome_models { "weight" } else { "drop" }.into()),
    source::OVERLAP,
    pipeline::STRATA,
    pipeline::FIXED_WIDTH,
    pipeline::REPLACEMENT,
    pipeline::CALIPER,
    pipeline::CAP,
    pipeline::TRIM,
    pipeline::INTERVAL_FOR,
    BOOTSTRAP,
    fitting::FOLDS,
    fitting::INNER_FOLDS,
    fitting::REPEATS,
    fitting::TREES,
    fitting::DEPTH,
    fitting::LEARNING_RATE,
    fitting::PENALTY,
    source::DISTRIBUTION,
    BINS,
    SEED,
    WORKERS,
];

const EXAMPLE_COVARIATES: &str = "sex,race,education,exercise,active,age,smokeintensity,smokeyrs,wt71";

fn for_example(settings: &Settings, text: &str) -> String {
    if settings.has_data { "" } else { text }.into()
}

fn example_categories(settings: &Settings) -> String {
    let lists = |role, name: &str| settings.texts(role).iter().any(|listed| listed.eq_ignore_ascii_case(name));
    let is_covariate = |name| lists(&roles::COVARIATES, name) || lists(&roles::COVARIATES, "*");
    let is_used = |name: &&'static str| is_covariate(name) && !lists(&roles::SQUARES, name);
    for_example(
        settings,
        &["education", "exercise", "active"].into_iter().filter(is_used).collect::<Vec<_>>().join(","),
    )
}

fn has_covariates(settings: &Settings) -> bool {
    [roles::COVARIATES, roles::CATEGORICAL, roles::SQUARES, roles::INTERACTIONS]
        .iter()
        .any(|role| !settings.texts(role).is_empty())
}
