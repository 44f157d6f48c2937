# Writes one invented table in R's and haven's formats. Run it in this folder, with R 4.5.3 and haven 2.5.5.
library(haven)
i <- 0:23
plain <- data.frame(
  a = i %% 2, y = replace(1.25 * i - 3 + i %% 5, 4, NA), grade = i %% 3 + 1,
  site = c("Zürich", "Łódź", "São Paulo, SP", "")[i %% 4 + 1], visit = as.Date("2023-12-25") + 9 * i,
  stamp = as.POSIXct("1959-12-31 06:30:15", tz = "UTC") + 86400 * i
)
attr(plain$y, "label") <- "Weight change (kg)"
coded <- plain
coded$a <- labelled(plain$a, c("Usual care" = 0, Drug = 1))
coded$grade <- labelled(plain$grade, c(low = 1, moyén = 2, high = 3))

stata <- coded
stata$y <- labelled(replace(plain$y, 4, tagged_na("a")), c(Refused = tagged_na("a")), label = "Weight change (kg)")
write_dta(stata, "trial.dta", strl_threshold = 5)
spss <- coded
spss$y <- labelled_spss(replace(plain$y, 4, 98), c(Refused = 98), na_range = c(97, 99), label = "Weight change (kg)")
write_sav(spss, "trial.sav")
write_sav(spss, "trial.zsav", compress = "zsav")
saveRDS(spss, "trial-haven.rds", compress = "xz")
write_xpt(plain, "trial.xpt", version = 5, name = "trial")
write_xpt(plain, "trial-8.xpt", name = "trial")
write_sas(plain, "trial.sas7bdat")

trial <- plain
trial$a <- factor(plain$a, labels = c("Usual care", "Drug"))
trial$grade <- factor(plain$grade, labels = c("low", "moyén", "high"))
saveRDS(trial, "trial.rds")
saveRDS(data.table::as.data.table(trial), "trial-table.rds", compress = FALSE, version = 2)

# Vectors that R stores in other ways, beside objects that are no tables.
odd <- data.frame(run = 1:3, deferred = as.character(c(10, 20, 40)), sorted = sort(c(2.5, 1, 9.5)), flag = c(TRUE, NA, FALSE))
odd$latin <- iconv(c("é", "ü", "é"), "UTF-8", "latin1")
odd$key <- bit64::as.integer64(c("9007199254740993", "9007199254740992", NA))
odd$scaled <- scale(1:3)
odd$nested <- list(1, 2:3, "x")
helper <- compiler::cmpfun(function(x, ...) if (x > 0) vapply(x, function(y) y + 1, 0) else stats::qnorm(x))
fit <- lm(mpg ~ wt, mtcars[1:4, ])
save(helper, fit, odd, trial, file = "workspace.rda", compress = "bzip2")
saveRDS(matrix(1:4, 2), "matrix.rds")
