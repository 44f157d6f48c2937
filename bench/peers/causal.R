# BART with a BART propensity, or grf's causal forest, on one thread: each file's average effect, and the mean CPU time.

plan <- jsonlite::parse_json(commandArgs(trailingOnly = TRUE)[1], simplifyVector = TRUE)

bart_effect <- function(x, a, y) {
  fit <- function(...) dbarts::bart(..., ndpost = 1000, nthread = 1, verbose = FALSE)
  x <- cbind(x, score = colMeans(pnorm(fit(x, a)$yhat.train)))
  model <- fit(cbind(x, a = a), y, cbind(x, a = 1 - a))
  mean((2 * a - 1) * (model$yhat.train.mean - model$yhat.test.mean))
}

forest_effect <- function(x, a, y) {
  grf::average_treatment_effect(grf::causal_forest(x, y, a, num.threads = 1, seed = 1))[["estimate"]]
}

analyse <- function(path) {
  table <- read.csv(path)
  x <- model.matrix(~., table[setdiff(names(table), c("a", "y"))])[, -1]
  list(dbarts = bart_effect, grf = forest_effect)[[plan$peer]](x, table$a, table$y)
}

set.seed(1)
invisible(loadNamespace(plan$peer))
seconds <- system.time(estimates <- lapply(plan$paths, analyse))[["user.self"]]
cat(jsonlite::toJSON(list(ms = 1000 * seconds / length(estimates), estimates = estimates), auto_unbox = TRUE, digits = NA))
