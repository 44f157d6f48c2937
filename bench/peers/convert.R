# Saves a CSV file in the formats that Python does not write.
options <- jsonlite::fromJSON(commandArgs(TRUE))
save <- if (endsWith(options$to, ".rds")) saveRDS else haven::write_sas
invisible(suppressWarnings(save(read.csv(options$from), options$to)))
cat("null")
