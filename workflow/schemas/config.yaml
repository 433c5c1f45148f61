# A JSON schema for top-level keys of the config. Any other must have the form of its default.

format: {type: integer, enum: [1]}
seed: &seed {type: integer, minimum: 0, maximum: 18446744073709551615}
experiments: {type: integer, minimum: 1, maximum: 100000000}
reading: {enum: [fold-trees, reconciled, as-stated]}
folds: &folds {type: integer, minimum: 2, maximum: 1000}
batch_size: {type: integer, minimum: 1, maximum: 1000000}
optional_targets: {type: array, uniqueItems: true, items: {type: string}}
user: {type: object}

paper:
  <<: &block {type: object, additionalProperties: false}
  properties:
    shapes:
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
      <<: *block
      properties:
        problem: *shape
        p: {<<: *list, items: *share}
        n_train: *size
        n_test: *size
        repeats: {type: integer, minimum: 1, maximum: 100}
        experiments: *regressed
    sizes:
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
      <<: *block
      properties: {problem: *shape, p: *share, n_train: *size, n_test: *size, experiments: *regressed}

sizes:
  <<: *block
  properties:
    experiments: {type: integer, minimum: 100, maximum: 100000}
    checks: {type: integer, minimum: 2, maximum: 1000}

bound:
  <<: *block
  properties:
    shape: *shape
    p: *share
    majority: {<<: *block, properties: {p: *share}}
    histogram:
      <<: *block
      properties: {bins: {type: integer, minimum: 1, maximum: 1000}, threshold: *share, noise: *share}
    risks:
      <<: *block
      properties:
        sizes: &sizes {<<: *list, maxItems: 20, items: {type: integer, minimum: 4, maximum: 100000}}
        point: {type: array, minItems: 2, maxItems: 2, items: *share}
        data_sets: &data_sets {type: integer, minimum: 10, maximum: 10000}
    tails:
      <<: *block
      properties: {n: {type: integer, minimum: 4, maximum: 2500}, data_sets: *data_sets}
    consistency:
      <<: *block
      properties:
        sizes: *sizes
        leave_one_out_up_to: {type: integer, minimum: 0, maximum: 100000}
        epsilons: {<<: *list, maxItems: 4, items: {type: number, minimum: 0.02, maximum: 0.45}}
        data_sets: *data_sets
    tradeoff:
      <<: *block
      properties: {n: {type: integer, minimum: 40, maximum: 100000}, data_sets: *data_sets}
    estimands:
      <<: *block
      properties: {shapes: {<<: *list, maxItems: 20, items: *shape}, sizes: *sizes, data_sets: *data_sets}

coverage:
  <<: *block
  properties:
    problems: {<<: &set {type: array, minItems: 1, uniqueItems: true}, items: *shape}
    sizes: {<<: *set, items: {type: integer, minimum: 10, maximum: 5000}}
    p: *share
    level: &level {type: number, exclusiveMinimum: 0, exclusiveMaximum: 1}
    data_sets: {type: integer, minimum: 2, maximum: 100000}

datasets:
  type: object
  propertyNames: &name
    pattern: '^[A-Za-z0-9][A-Za-z0-9_.-]{0,63}$(?!\n)'
    description: up to 64 letters, digits, dots, hyphens and underscores, a letter or digit first
  additionalProperties:
    <<: *block
    required: [file]
    properties:
      file: &path {type: string, minLength: 1, pattern: '^[^\x00]*$', description: a path}
      inputs: &paths {anyOf: [*path, {type: array, items: *path}]}
      target: &column {type: [string, integer]}
      learner: {type: [string, object, array], minItems: 1, items: {type: [string, object]}}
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
      require: {type: [string, array], items: {type: string}}
      predictions: {type: boolean}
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
      seed: *seed
      sheet: *column
      header: {anyOf: [{type: integer, minimum: 1}, {enum: [none]}]}
      separator: {type: string, minLength: 1}
      decimal: {enum: [point, comma]}
      dates: {enum: [dmy, mdy]}
      encoding: {type: string}
      type: {type: object, additionalProperties: {enum: [number, label, date]}}
      missing: {type: [string, number, array], items: {type: [string, number]}}

# Problems and learners are checked by the library, which `foldwise.simulate` shares.
studies:
  type: object
  propertyNames: *name
  additionalProperties:
    <<: *block
    required: [problem]
    properties:
      <<: &settings
        problem: {}
        learner: {}
        p: {anyOf: [*share, {<<: &many {type: array, minItems: 1, maxItems: 1000}, items: *share}]}
        n_train: &points
          anyOf: [&total {type: integer, minimum: 1, maximum: 1000000}, {<<: *many, items: *total}]
        n_test: *points
        folds: {anyOf: [*folds, {<<: *many, items: *folds}]}
        experiments:
          anyOf: [&count {type: integer, minimum: 3, maximum: 100000000}, {<<: *many, items: *count}]
      inputs: *paths
      estimator: {}
      metric: {type: [string, array], minItems: 1, items: {type: string}}
      positive: {type: [string, number, boolean]}
      cost: {type: [string, object, array]}
      level: *level

learners: {<<: *block, required: [problem], properties: *settings}

estimators:
  <<: *block
  properties:
    learner: {}
    estimator: {}
    folds: *folds
    level: *level
    settings:
      {<<: *many, items: {<<: *block, required: [problem, experiments], properties: *settings}}

allocation:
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
