# A JSON schema for top-level keys of the config. Any other must have the form of its default.
# A `description` is the key's entry in the manual. A `title` words a pattern, for a refusal.

format:
  description: the version of the config's layout
  type: integer
  enum: [1]
seed:
  description: seeds all experiments
  <<: &seed {type: integer, minimum: 0, maximum: 18446744073709551615}
experiments:
  description: the experiments per setting, or more where a table needs more
  type: integer
  minimum: 1
  maximum: 100000000
reading:
  description: which [reading of the tree paper](method.md#three-readings) the tables and figures use
  enum: [fold-trees, reconciled, as-stated]
folds:
  description: the folds of the CV that prunes each tree
  <<: &folds {type: integer, minimum: 2, maximum: 1000}
batch_size:
  description: the most experiments in one job; it never changes a number
  type: integer
  minimum: 1
  maximum: 1000000
optional_targets:
  description: slow [targets](targets.md) to add to the default build and the report
  type: array
  uniqueItems: true
  items: {type: string}
user:
  description: any keys, for [rules of your own](../guide/own-workflow.md)
  type: object

paper:
  description: "[the tree paper's design](#the-tree-paper-paper)"
  <<: &block {type: object, additionalProperties: false}
  properties:
    shapes:
      description: Tables 1 to 3, with a row for each problem and a column for each number of experiments
      <<: *block
      properties:
        problems:
          <<: &list {type: array, minItems: 1, maxItems: 100, uniqueItems: true}
          items: &shape {enum: [rectangle, circle, triangle]}
        p: &share {type: number, minimum: 0, maximum: 1}
        n_train: &size {type: integer, minimum: 1, maximum: 500000}
        n_test: *size
        experiments: {<<: *list, items: &regressed {type: integer, minimum: 3, maximum: 100000}}
    noise:
      description: Tables 4 and 5, with a row for each repeat and a column for each `p`
      <<: *block
      properties:
        problem: *shape
        p: {<<: *list, items: *share}
        n_train: *size
        n_test: *size
        repeats: {type: integer, minimum: 1, maximum: 100}
        experiments: *regressed
    sizes:
      description: Table 6, with a row for each [training, test] ratio and a column for each total
      <<: *block
      properties:
        problem: *shape
        p: *share
        totals: {<<: *list, items: *size}
        ratios:
          <<: *list
          items: &ratio
            {type: array, minItems: 2, maxItems: 2, items: {type: integer, minimum: 1, maximum: 1000}}
        experiments: *regressed
    normality:
      description: Figure 4
      <<: *block
      properties: {problem: *shape, p: *share, n_train: *size, n_test: *size, experiments: *regressed}

sizes:
  description: the search for [the sizes that the paper's values imply](method.md#the-size-that-a-series-implies)
  <<: *block
  properties:
    experiments: {type: integer, minimum: 100, maximum: 100000}
    checks: {type: integer, minimum: 2, maximum: 1000}

bound:
  description: "[the bound paper's studies](bound.md#the-studies-files-and-keys)"
  <<: *block
  properties:
    shape:
      description: the shape that the tree learns
      <<: *shape
    p:
      description: the chance that its labels are flipped
      <<: *share
    majority:
      description: the problem of `MajorityVote`
      <<: *block
      properties: {p: *share}
    histogram:
      description: the problem of `HistogramRule`
      <<: *block
      properties: {bins: {type: integer, minimum: 1, maximum: 1000}, threshold: *share, noise: *share}
    risks:
      description: the five risks, with R(x, N) at `point`
      <<: *block
      properties:
        sizes: &sizes {<<: *list, maxItems: 20, items: {type: integer, minimum: 4, maximum: 100000}}
        point: {type: array, minItems: 2, maxItems: 2, items: *share}
        data_sets: &data_sets {type: integer, minimum: 10, maximum: 10000}
    tails:
      description: the chance of a miss, beside the bounds
      <<: *block
      properties: {n: {type: integer, minimum: 4, maximum: 2500}, data_sets: *data_sets}
    consistency:
      description: whether the misses shrink as N grows
      <<: *block
      properties:
        sizes: *sizes
        leave_one_out_up_to: {type: integer, minimum: 0, maximum: 100000}
        epsilons: {<<: *list, maxItems: 4, items: {type: number, minimum: 0.02, maximum: 0.45}}
        data_sets: *data_sets
    tradeoff:
      description: small training blocks against large ones
      <<: *block
      properties: {n: {type: integer, minimum: 40, maximum: 100000}, data_sets: *data_sets}
    estimands:
      description: which risk a CV error is nearest to
      <<: *block
      properties: {shapes: {<<: *list, maxItems: 20, items: *shape}, sizes: *sizes, data_sets: *data_sets}

coverage:
  description: "[the study of coverage](../findings/coverage.md)"
  <<: *block
  properties:
    problems: {<<: &set {type: array, minItems: 1, uniqueItems: true}, items: *shape}
    sizes: {<<: *set, items: {type: integer, minimum: 10, maximum: 5000}}
    p: *share
    level: &level {type: number, exclusiveMinimum: 0, exclusiveMaximum: 1}
    data_sets: {type: integer, minimum: 2, maximum: 100000}

datasets:
  description: "[your own data](#your-data-datasets)"
  type: object
  propertyNames: &name
    pattern: '^[A-Za-z0-9][A-Za-z0-9_.-]{0,63}$(?!\n)'
    title: up to 64 letters, digits, dots, hyphens and underscores, a letter or digit first
  additionalProperties:
    <<: *block
    required: [file]
    properties:
      file:
        description: the table's path from the working folder (required)
        <<: &path {type: string, minLength: 1, pattern: '^[^\x00]*$', title: a path}
      inputs:
        description: files or folders that your code reads [where a job cannot see it](../guide/running.md#what-is-rebuilt)
        <<: &paths {anyOf: [*path, {type: array, items: *path}]}
      target: &column {type: [string, integer]}
      learner:
        description: a [learner](studies.md#learners) or a list; a slow one may have [`resources`, `conda` and `inputs`](../guide/clusters.md#each-fit-a-job)
        type: [string, object, array]
        minItems: 1
        items: {type: [string, object]}
      group: *column
      time: *column
      units: {enum: [same, new]}
      horizon: {type: integer, minimum: 1}
      fold: *column
      weight: *column
      by: *column
      follow_up: *column
      at: {type: number, minimum: 0}
      threshold: {type: number}
      require:
        description: limits like `auc>0.8`; the target `required.txt` fails unless all are met
        type: [string, array]
        items: {type: string}
      predictions:
        description: whether to write `assessment.predictions.csv` too
        type: boolean
      independent: {type: boolean}
      metric: {type: [string, array], minItems: 1, items: {type: string}}
      positive: {type: [string, number, boolean]}
      cost: {type: [string, object, array]}
      task: {enum: [classification, regression]}
      method: {type: string}
      all_intervals: {type: boolean}
      drop: &columns {type: [string, integer, array], items: *column}
      keep: *columns
      duplicates: {enum: [together, independent]}
      level: *level
      quick: {type: boolean}
      seed:
        description: by default the top-level seed
        <<: *seed
      sheet: *column
      header: {anyOf: [{type: integer, minimum: 1}, {enum: [none]}]}
      separator: {type: string, minLength: 1}
      decimal: {enum: [point, comma]}
      dates: {enum: [dmy, mdy]}
      encoding: {type: string}
      type:
        description: a mapping from columns to `number`, `label` or `date`
        type: object
        additionalProperties: {enum: [number, label, date]}
      missing: {type: [string, number, array], items: {type: [string, number]}}

# Problems and learners are checked by the library, which `foldwise.simulate` shares.
studies:
  description: "[your own studies](studies.md)"
  type: object
  propertyNames: *name
  additionalProperties:
    <<: *block
    required: [problem]
    properties:
      <<: &settings
        problem:
          description: the [distribution or table](#problems) to draw from (required)
        learner:
          description: the [learner](#learners), by default `tree`
        p:
          description: the chance that a label is flipped, by default 0.1
          anyOf: [*share, {<<: &many {type: array, minItems: 1, maxItems: 1000}, items: *share}]
        n_train:
          description: the rows in a sample, by default 200
          anyOf: &points
            [&total {type: integer, minimum: 1, maximum: 1000000}, {<<: *many, items: *total}]
        n_test:
          description: the test rows for D1 and D2, by default 200
          anyOf: *points
        folds:
          description: the folds that tune the learner, by default the top-level `folds`
          anyOf: [*folds, {<<: *many, items: *folds}]
        experiments:
          description: the samples per setting, by default the top-level `experiments`
          anyOf: [&count {type: integer, minimum: 3, maximum: 100000000}, {<<: *many, items: *count}]
      inputs:
        description: as for [a data set](config.md#your-data-datasets)
        <<: *paths
      estimator:
        description: the [estimators](#estimators) to compare, by default `kfold`
      metric:
        description: one or more [metrics](assess.md#metrics), by default `error` or `mse`
        type: [string, array]
        minItems: 1
        items: {type: string}
      positive: {type: [string, number, boolean]}
      cost:
        description: as `--cost`, but it only scores the learner's own labels
        type: [string, object, array]
      level: *level

learners:
  description: "[the study of other learners](studies.md#learners-and-allocation)"
  <<: *block
  required: [problem]
  properties: *settings

estimators:
  description: "[the study of estimators](studies.md#estimators-the-shipped-study)"
  <<: *block
  properties:
    learner: {}
    estimator: {}
    folds: *folds
    level: *level
    settings:
      {<<: *many, items: {<<: *block, required: [problem, experiments], properties: *settings}}

allocation:
  description: "[the study of how to split a sample](studies.md#learners-and-allocation)"
  <<: *block
  properties:
    problem: {}
    learner: {}
    p: *share
    folds: *folds
    experiments: *count
    totals: {<<: *list, maxItems: 70, items: *total}
    ratios: {<<: *list, maxItems: 70, items: *ratio}
    slopes: {<<: *list, maxItems: 70, items: {type: number, exclusiveMinimum: 0, maximum: 1}}
