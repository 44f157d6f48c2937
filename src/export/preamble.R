rows <- read.csv("rows.csv", encoding = "UTF-8", check.names = FALSE)
names(rows)[1] <- sub("^\ufeff", "", names(rows)[1]) # Outside UTF-8 locales, R keeps the byte-order mark.
rows <- rows[!is.na(rows$postcal_analysis), ]
if (nrow(rows) != {rows} || any(rows$postcal_analysis != {stamp})) {
  stop("rows.csv is not from this analysis, or has lost rows. Save the rows and the script together.")
}

column <- function(name) rows[[name]]
where <- ifelse
# For each row, the sum over the rows with its key, and over those with a key up to its own.
total_by <- function(values, keys) ave(values + 0, match(keys, keys), FUN = sum)
total_up_to <- function(values, keys) cumsum(values[order(keys)])[rank(keys, ties.method = "max")]
student <- function(freedom) qt(0.975, freedom)
# The 95th percentile of |Z + shift|.
folded <- function(shift) {
  shift + uniroot(function(x) pnorm(-x) + pnorm(-x - 2 * shift) - 0.05, c(1.6, 2), tol = 1e-13)$root
}
show <- function(estimate, se, low, high) {
  cat(sprintf("%.12g\n  95%% interval %.12g to %.12g, standard error %.12g\n", estimate, low, high, se))
}
