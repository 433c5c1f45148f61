# Rscript rpart_rates.R FOLDER
# For each task, write its data, rpart's pruning table as mean deviances, and the full tree's rates.
# Row i is in fold i mod 10.
library(rpart)
library(survival)
setwd(commandArgs(trailingOnly = TRUE)[1])

save_task <- function(name, x, events, time, method, weights = rep(1, nrow(x)), surrogates = 0) {
  y <- if (method == "exp") Surv(time, events) else cbind(time, events)
  folds <- (seq_len(nrow(x)) - 1) %% 10 + 1
  control <- rpart.control(cp = 0, minsplit = 20, minbucket = 7, xval = folds, maxsurrogate = surrogates)
  tree <- rpart(y ~ ., x, weights = weights, method = method, control = control)
  table <- data.frame(tree$cptable[, -2] * tree$frame$dev[1] / sum(weights), tree$cptable[, 2] + 1)
  names(table) <- c("alpha", "train_error", "cv_error", "cv_se", "leaves")
  write.csv(table, paste0(name, ".table.csv"), row.names = FALSE)
  write.csv(cbind(x, events, time, weights, fitted = predict(tree)), paste0(name, ".csv"), row.names = FALSE)
}

plain <- function(x) data.frame(lapply(x, function(v) if (is.factor(v)) paste("is", v) else v))
features <- plain(solder[c("Opening", "Solder", "Mask", "PadType", "Panel")])
save_task("solder", features, solder$skips, rep(1, nrow(solder)), "poisson")
# rpart rejects ploidy as a surrogate, for agreeing too well.
save_task("stagec", stagec[3:7], stagec$pgstat, stagec$pgtime, "exp", surrogates = 5)
whole <- na.omit(stagec)
save_task("stagec_complete", plain(whole[-(1:2)]), whole$pgstat, whole$pgtime, "exp")
features <- gbsg[c("age", "meno", "size", "grade", "nodes", "pgr", "er", "hormon")]
save_task("gbsg", features, gbsg$status, gbsg$rfstime, "exp")
save_task("gbsg_rates", features, gbsg$status, gbsg$rfstime, "poisson")
save_task("gbsg_weighted", features, gbsg$status, gbsg$rfstime, "poisson", 1 + gbsg$pid %% 3)
