# Problems and learners are checked by the library, which `foldwise.simulate` shares.
studies:
  type: object
  propertyNames:
    type: string
    pattern: '^[A-Za-z0-9][A-Za-z0-9_.-]{0,63}(?!\n)$'
    description: up to 64 letters, digits, dots, hyphens and underscores, with a letter or digit first
  additionalProperties: &study
    type: object
    additionalProperties: false
    required: [problem]
    properties:
      problem: {}
      learner: {}
      p:
        anyOf:
          - &p {type: number, minimum: 0, maximum: 1}
          - {<<: &list {type: array, minItems: 1, maxItems: 1000}, items: *p}
      n_train: &sizes
        anyOf:
          - &size {type: integer, minimum: 1, maximum: 1000000}
          - {<<: *list, items: *size}
      n_test: *sizes
      folds:
        anyOf:
          - &folds {type: integer, minimum: 2, maximum: 1000}
          - {<<: *list, items: *folds}
      experiments:
        anyOf:
          - &experiments {type: integer, minimum: 3, maximum: 100000000}
          - {<<: *list, items: *experiments}

learners: *study

allocation:
  type: object
  additionalProperties: false
  properties:
    problem: {}
    learner: {}
    p: *p
    folds: *folds
    experiments: *experiments
    totals: {<<: &short {type: array, minItems: 1, maxItems: 70, uniqueItems: true}, items: *size}
    ratios:
      <<: *short
      items:
        type: array
        minItems: 2
        maxItems: 2
        items: {type: integer, minimum: 1, maximum: 1000}
    slopes: {<<: *short, items: {type: number, exclusiveMinimum: 0, maximum: 1}}
