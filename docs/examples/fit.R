# A tree of rpart as a learner:
#   foldwise assess FILE --command "Rscript fit.R {train} {test} {output} {seed}"
arguments <- commandArgs(trailingOnly = TRUE)
read <- function(path) read.csv(path, na.strings = c("", "NA"), check.names = FALSE)
train <- read(arguments[1])
test <- read(arguments[2])
if (length(arguments) > 3) set.seed(as.integer(arguments[4]))

# The target is the last column. Over ten different numbers are taken as a quantity.
target <- train[[ncol(train)]]
if (!is.numeric(target) || length(unique(target)) <= 10) target <- factor(target)
train <- train[-ncol(train)]
names(train) <- names(test) <- make.names(names(train), unique = TRUE)

# A label that training lacks becomes a gap. Text that hardly repeats, such as a name, is left out.
for (name in names(Filter(is.character, train))) {
  labels <- sort(unique(train[[name]]))
  train[[name]] <- if (length(labels) <= 20) factor(train[[name]], labels)
  test[[name]] <- factor(test[[name]], labels)
}
# R reads a column of gaps alone as logical.
for (name in names(Filter(is.numeric, train))) test[[name]] <- as.numeric(test[[name]])

model <- rpart::rpart(target ~ ., data = train, xval = 0)
# One row for each test row, with its prediction or a column of probabilities for each class.
predicted <- predict(model, test)
if (!is.factor(target)) predicted <- data.frame(prediction = predicted)
write.csv(predicted, arguments[3], row.names = FALSE)
