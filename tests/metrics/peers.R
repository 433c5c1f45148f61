# pROC's and rms's values for the predictions in a file, as lines of a name and a number.
suppressMessages({library(pROC); library(rms)})
rows <- read.csv(commandArgs(TRUE)[1])
curve <- roc(rows$y, rows$p, levels = 0:1, direction = "<")
at <- function(x, input, ret) coords(curve, x, input = input, ret = ret)[[1]]
fit <- val.prob(rows$p, rows$y, pl = FALSE)
rows <- rows[rows$p > 0 & rows$p < 1, ]
refit <- lrm(y ~ qlogis(p), rows, x = TRUE, y = TRUE, eps = 1e-10)
shift <- glm(y ~ offset(qlogis(p)), binomial, rows)
found <- c(
  auc = auc(curve)[[1]], auc_se = sqrt(var(curve)),
  "sensitivity_at_specificity:0.9" = at(0.9, "specificity", "sensitivity"),
  "sensitivity_at_specificity:0.75" = at(0.75, "specificity", "sensitivity"),
  sensitivity = at(0.305, "threshold", "sensitivity"),
  specificity = at(0.305, "threshold", "specificity"),
  ppv = at(0.305, "threshold", "ppv"), npv = at(0.305, "threshold", "npv"),
  calibration_slope = fit[["Slope"]],
  calibration_slope_se = sqrt(vcov(robcov(refit))[2, 2]),
  calibration_intercept = coef(shift)[[1]]
)
cat(sprintf("%s %.12g\n", names(found), found), sep = "")

smooth <- lrm(y ~ rcs(odds, quantile(qlogis(rows$p), c(0.05, 0.35, 0.65, 0.95))),
              data.frame(y = rows$y, odds = qlogis(rows$p)))
grid <- c(0.1, 0.3, 0.6)
cat(sprintf("curve:%g %.12g\n", grid, plogis(predict(smooth, data.frame(odds = qlogis(grid))))), sep = "")
