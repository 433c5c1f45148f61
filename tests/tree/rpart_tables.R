# Rscript rpart_tables.R FOLDER NAME...
# For each NAME.csv in FOLDER, or else the mlbench data set NAME, write the pruning table of rpart
# in error rates. The class is the column y. Row i is in fold i mod 10.
library(rpart)
arguments <- commandArgs(trailingOnly = TRUE)
setwd(arguments[1])

for (name in arguments[-1]) {
  if (!file.exists(paste0(name, ".csv"))) {
    data <- na.omit(get(data(list = name, package = "mlbench")))
    data$Id <- NULL
    names(data)[names(data) %in% c("Class", "Type", "diabetes", "type", "classes")] <- "y"
    # A prefix keeps categories from being read back as numbers.
    data[] <- lapply(data, function(column) if (is.numeric(column)) column else paste0("is ", column))
    write.csv(data, paste0(name, ".csv"), row.names = FALSE)
  }
  data <- read.csv(paste0(name, ".csv"), stringsAsFactors = TRUE)
  folds <- (seq_len(nrow(data)) - 1) %% 10 + 1
  control <- rpart.control(cp = 0, minsplit = 2, minbucket = 1, xval = folds, maxcompete = 0, maxsurrogate = 0)
  tree <- rpart(factor(y) ~ ., data, method = "class", control = control)
  root <- tree$frame$dev[1] / nrow(data)
  table <- data.frame(tree$cptable[, -2] * root, tree$cptable[, 2] + 1)
  names(table) <- c("alpha", "train_error", "cv_error", "cv_se", "leaves")
  control$xval <- 0
  table$unpruned_refit_error <- sum(sapply(1:10, function(fold) {
    refitted <- rpart(factor(y) ~ ., data[folds != fold, ], method = "class", control = control)
    held_out <- data[folds == fold, ]
    sum(as.character(predict(refitted, held_out, type = "class")) != as.character(held_out$y))
  })) / nrow(data)
  write.csv(table, paste0(name, ".table.csv"), row.names = FALSE)
}
