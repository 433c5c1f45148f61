# Rscript survival.R FOLDER
# Write the rows of gbsg with a Cox model's risk and chance of the event by day 1826, and the
# metrics of those by R's survival. Its times have ties, also between events and censorings.
library(survival)
setwd(commandArgs(trailingOnly = TRUE)[1])
at <- 1826
model <- coxph(Surv(rfstime, status) ~ age + size + grade + nodes + pgr + hormon, gbsg)
rows <- data.frame(time = gbsg$rfstime, event = gbsg$status, risk = round(predict(model), 1))
rows$chance <- 1 - c(summary(survfit(model, newdata = gbsg), times = at)$surv)
rows$weight <- 1 + gbsg$pid %% 3
write.csv(rows, "rows.csv", row.names = FALSE)

c_index <- function(...) concordance(Surv(time, event) ~ risk, rows, reverse = TRUE, ...)
# Censorings are moved after the events of their day.
rows$end <- rows$time + (rows$event == 0) / 2
rows$y <- rows$event == 1 & rows$time <= at
rows$w <- rttright(Surv(pmin(end, at + 0.25), event == 1 | end > at) ~ 1, rows)
rows$odds <- qlogis(rows$chance)
refit <- function(formula) tail(coef(glm(formula, quasibinomial, rows, weights = w)), 1)
values <- c(
  c_index = c_index()$concordance,
  se = sqrt(c_index()$var),
  weighted = concordance(Surv(time, event) ~ risk, rows, reverse = TRUE, weights = weight)$concordance,
  uno_c = c_index(timewt = "n/G2")$concordance,
  uno_until = c_index(timewt = "n/G2", ymax = at)$concordance,
  auc = concordance(as.numeric(y) ~ chance, rows[rows$w > 0, ], weights = w)$concordance,
  brier = weighted.mean((rows$y - rows$chance)^2, rows$w),
  calibration_slope = unname(refit(y ~ odds)),
  calibration_intercept = unname(refit(y ~ offset(odds)))
)
write.csv(data.frame(value = values), "values.csv")
