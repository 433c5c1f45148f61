# mlr3inferr's three intervals for one data set, with the splits and losses behind them.
# Usage: Rscript mlr3inferr.R DATA.csv classes|regression linear|tree FOLDER
suppressPackageStartupMessages({
  library(mlr3inferr)
  library(mlr3learners)
})
lgr::get_logger("mlr3")$set_threshold("warn")
given <- commandArgs(TRUE)
rows <- read.csv(given[1])
if (given[2] == "classes") {
  rows$y <- factor(rows$y)
  task <- as_task_classif(rows, "y")
  learner <- if (given[3] == "tree") "classif.rpart" else "classif.log_reg"
  loss <- "classif.ce"
} else {
  task <- as_task_regr(rows, "y")
  learner <- if (given[3] == "tree") "regr.rpart" else "regr.lm"
  loss <- "regr.mse"
}
designs <- list(
  corrected_t = list(rsmp("subsampling", repeats = 25, ratio = 0.9), "ci.cor_t"),
  conservative_z = list(rsmp("paired_subsampling", repeats_in = 5, repeats_out = 10), "ci.con_z"),
  nested_cv = list(rsmp("ncv", folds = 5, repeats = 10), "ci.ncv")
)
set.seed(1)
for (name in names(designs)) {
  result <- suppressWarnings(resample(task, lrn(learner), designs[[name]][[1]]))
  path <- function(part) file.path(given[4], paste0(name, "_", part, ".csv"))
  interval <- result$aggregate(msr(designs[[name]][[2]], loss))
  write.csv(data.frame(value = interval), path("interval"), row.names = FALSE)
  predictions <- result$predictions()
  tested <- lapply(seq_along(predictions), function(split) {
    said <- predictions[[split]]
    data.frame(split = split, row = said$row_ids, predicted = as.numeric(as.character(said$response)))
  })
  write.csv(do.call(rbind, tested), path("predictions"), row.names = FALSE)
}
