# Each file's difference in risk at the horizon, by a doubly robust estimator on one thread, and the CPU time for a file.

plan <- jsonlite::parse_json(commandArgs(trailingOnly = TRUE)[1], simplifyVector = TRUE)
suppressMessages(library(survival))
covariates <- function(table) setdiff(names(table), c("a", "y", "t"))

forest <- function(table, with_se) {
  fit <- grf::causal_survival_forest(table[covariates(table)], table$t, table$a, table$y,
    target = "survival.probability", horizon = plan$horizon, num.threads = 1, seed = 1
  )
  -grf::average_treatment_effect(fit)[["estimate"]]
}

cox <- function(table, with_se) {
  table$a <- factor(table$a)
  hazard <- function(response) do.call(coxph, list(reformulate(c("a", covariates(table)), response), table, x = TRUE, y = TRUE))
  treatment <- do.call(glm, list(reformulate(covariates(table), "a"), binomial, table))
  fit <- riskRegression::ate(hazard("Surv(t, y)"), treatment, hazard("Surv(t, y == 0)"),
    data = table, times = plan$horizon, estimator = "AIPTW,AIPCW", se = with_se, verbose = FALSE
  )
  fit$diffRisk$estimate[1]
}

analyse <- function(path, with_se) list(grf = forest, riskRegression = cox)[[plan$peer]](read.csv(path), with_se)
invisible(suppressMessages(loadNamespace(plan$peer)))
if (plan$peer == "riskRegression") data.table::setDTthreads(1)
# Standard errors do not change an estimate, so only the timed files have them.
timed <- seq_len(plan$timedCount)
seconds <- system.time(first <- lapply(plan$paths[timed], analyse, TRUE))[["user.self"]]
estimates <- c(first, lapply(plan$paths[-timed], analyse, FALSE))
cat(jsonlite::toJSON(list(ms = 1000 * seconds / length(timed), estimates = estimates), auto_unbox = TRUE, digits = NA))
