# Prints the CPU seconds that rpart takes.
#   Rscript rpart.R experiment COUNT        one whole experiment at 200 + 200, as a mean of COUNT
#   Rscript rpart.R TASK FILE ROWS          a fit to a matrix of doubles whose last column is the target
# TASK is defaults, gini, entropy, weights, loss, regression, surrogates, poisson or survival. For
# survival the target is the time, and negative where a row is censored.
library(rpart)
arguments <- commandArgs(trailingOnly = TRUE)
control <- rpart.control(cp = 0, minsplit = 2, minbucket = 1, xval = 10, maxcompete = 0, maxsurrogate = 0)
set.seed(0)

fit_and_prune <- function(data) {
  tree <- rpart(y ~ ., data, method = "class", control = control)
  prune(tree, cp = tree$cptable[which.min(tree$cptable[, "xerror"]), "CP"])
}

draw <- function(n) {
  a <- runif(n)
  b <- runif(n)
  inside <- a >= 0.2 & a <= 0.8 & b >= 0.3 & b <= 0.8
  list2DF(list(a = a, b = b, y = factor(xor(inside, runif(n) < 0.1))))
}

experiment <- function() {
  test <- draw(200)
  mean(predict(fit_and_prune(draw(200)), test, type = "class") != test$y)
}

cpu <- function(work) sum(system.time(work)[c("user.self", "sys.self")])

if (arguments[1] == "experiment") {
  count <- as.integer(arguments[2])
  for (warm_up in 1:10) experiment()
  cat(cpu(for (index in seq_len(count)) experiment()) / count)
} else {
  cells <- readBin(arguments[2], "double", file.size(arguments[2]) / 8)
  cells <- matrix(cells, nrow = as.integer(arguments[3]), byrow = TRUE)
  cells[is.nan(cells)] <- NA
  task <- arguments[1]
  target <- cells[, ncol(cells)]
  data <- data.frame(cells[, -ncol(cells)], y = target)
  if (!task %in% c("regression", "poisson", "survival")) data$y <- factor(target)
  if (task == "survival") data$y <- survival::Surv(abs(target), target > 0)
  if (task == "surrogates") control$maxsurrogate <- 5
  cat(cpu(switch(task,
    defaults = rpart(y ~ ., data),
    poisson = rpart(y ~ ., data, control = control, method = "poisson"),
    entropy = rpart(y ~ ., data, control = control, parms = list(split = "information")),
    weights = rpart(y ~ ., data, control = control, weights = 1 + 2 * target),
    loss = rpart(y ~ ., data, control = control, parms = list(loss = rbind(c(0, 1), c(5, 0)))),
    rpart(y ~ ., data, control = control)
  )))
}
