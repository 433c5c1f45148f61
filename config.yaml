# The defaults, and the papers' whole design. docs/reference/config.md describes the keys.
# To change some of them, put those keys in a file of your own: --configfile mine.yaml

format: 1

seed: 1
# Per setting. A setting gets more if a table needs more.
experiments: 2000
# How the tables and figures take the tree paper's words. The audit covers all three.
#   fold-trees: its test error is the least, over α, of the fold trees' error on the test set. The
#               sizes are those under `paper`, but twice those for the rectangle of Tables 1 to 5
#   reconciled: the pruned tree's test error, at twice the sizes under `paper`
#   as-stated:  the pruned tree's test error, at those sizes
reading: fold-trees
folds: 10
# The most experiments in one job. It never changes a number.
batch_size: 20000
# Slow targets to add to the default build and the report: sizes, learners, allocation, coverage,
# estimators.
optional_targets: []
# Keys of your own, for rules of your own. foldwise only records them in the manifest.
user: {}

# Kim, Huo and Tsui, "Performance of Cross Validation in Tree-Based Models".
paper:
  shapes: # Tables 1 to 3; Figures 2, 3 and 5 to 9
    problems: [rectangle, circle, triangle]
    p: 0.1
    n_train: 100
    n_test: 100
    experiments: [20, 50, 100, 200, 300, 400, 500]
  noise: # Tables 4 and 5; Figures 10 and 11
    problem: rectangle
    p: [0.01, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5]
    n_train: 100
    n_test: 100
    repeats: 5
    experiments: 100
  sizes: # Table 6; Figure 12
    problem: rectangle
    p: 0.1
    totals: [100, 200, 300, 400, 500]
    ratios: [[3, 1], [2, 1], [1, 1], [1, 2], [1, 3]] # [training, test]
    experiments: 100
  normality: # Figure 4, which keeps these sizes under every reading
    problem: rectangle
    p: 0.1
    n_train: 400
    n_test: 400
    experiments: 500

# The `sizes` target: which sample size do the tree paper's published values imply?
sizes:
  experiments: 4000 # at each size tried
  checks: 40 # series that are simulated at each known size, to check the estimator

# Bontempi and Birattari, "A bound on the cross-validation estimate for algorithm assessment".
# See docs/reference/bound.md. `data_sets` is the number simulated for each setting.
bound:
  shape: rectangle # that the tree learns, with labels flipped with probability p
  p: 0.1
  majority: {p: 0.3}
  histogram: {bins: 4, threshold: 0.3, noise: 0.1}
  risks:
    sizes: [5, 10, 20, 50, 100, 200, 500]
    point: [0.27, 0.5] # the x of R(x, N)
    data_sets: 200
  tails:
    n: 100
    data_sets: 200
  consistency:
    sizes: [25, 64, 144, 324, 625]
    leave_one_out_up_to: 144
    epsilons: [0.2, 0.05]
    data_sets: 100
  tradeoff:
    n: 1600
    data_sets: 100
  estimands:
    shapes: [rectangle, circle, triangle]
    sizes: [50, 100, 200, 400]
    data_sets: 200

# Your own data, each assessed into results/datasets/NAME/. See docs/guide/own-data.md.
#   datasets:
#     patients: {file: data/patients.csv, target: outcome, learner: [tree, logistic]}
datasets: {}

# The `coverage` target: how often the intervals of `foldwise assess` cover.
coverage:
  problems: [rectangle, circle, triangle]
  sizes: [100, 400]
  p: 0.1
  level: 0.95
  data_sets: 500 # for each shape and size; the other settings get a half to a fifth

# Your own studies; see docs/guide/own-studies.md. Any value may be a list. For example:
#   mine: {problem: [circle, triangle], n_train: [100, 200], learner: [tree, knn], experiments: 200}
studies: {}

# The `learners` target: does the linear law hold for other learners? It takes a study's keys.
learners:
  problem: [rectangle, circle, triangle]
  learner: [tree, svm, mlp, knn, logistic]
  p: 0.1
  n_train: 200
  n_test: 200
  folds: 10
  experiments: 250

# The `estimators` target: which estimator of the error to use, and how far to trust it.
estimators:
  learner:
    - tree
    - {name: logistic, grid: {}, label: linear} # ridge regression for a numeric target
    - {name: knn, params: {n_neighbors: 1}, label: 1-NN}
  estimator:
    - {name: kfold, folds: 10, stratified: true, label: 10-fold CV}
    - resubstitution
    - holdout
    - {name: kfold, folds: 2, stratified: true, label: 2-fold CV}
    - {name: kfold, folds: 5, stratified: true, label: 5-fold CV}
    - {name: kfold, folds: 2, repeats: 5, stratified: true, label: 5 × 2-fold CV}
    - {name: kfold, folds: 10, repeats: 5, stratified: true, label: 5 × 10-fold CV}
    - {name: loo, label: leave-one-out}
    - {name: bootstrap632, samples: 50, label: bootstrap .632}
    - {name: bootstrap632plus, samples: 50, label: bootstrap .632+}
    - assess
  folds: 10 # that prune the tree
  level: 0.95
  settings: # each with a study's keys
    - {problem: [rectangle, circle, triangle], p: 0.1, n_train: [30, 100], experiments: 500}
    - {problem: [rectangle, circle, triangle], p: 0.1, n_train: 400, experiments: 200}
    - {problem: [friedman, breast_cancer, diabetes], n_train: [30, 100], experiments: 300}
    - {problem: friedman, n_train: 400, experiments: 150}
    # A table gives only sizes that leave most of its rows to score on.
    - {problem: wine, n_train: 30, experiments: 300}

# The `allocation` target: how should a sample be split into a training and a test set?
allocation:
  problem: rectangle
  learner: tree
  p: 0.1
  totals: [100, 150, 200, 300, 400, 500, 600, 800, 1000, 1500] # true sizes, under any reading
  ratios: [[9, 1], [5, 1], [3, 1], [2, 1], [1, 1], [1, 2], [1, 3], [1, 5]] # [training, test]
  slopes: [0.4, 0.5, 0.6, 0.7, 0.8, 0.9] # the least total that reaches each is found
  folds: 10
  experiments: 8000
