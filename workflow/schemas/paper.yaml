paper:
  type: object
  additionalProperties: false
  properties:
    shapes:
      type: object
      additionalProperties: false
      properties:
        problems:
          <<: &list {type: array, minItems: 1, maxItems: 100, uniqueItems: true}
          items: &problem {enum: [rectangle, circle, triangle]}
        p: &p {type: number, minimum: 0, maximum: 1}
        n_train: &size {type: integer, minimum: 1, maximum: 500000}
        n_test: *size
        experiments:
          <<: *list
          items: &regressed {type: integer, minimum: 3, maximum: 100000}
    noise:
      type: object
      additionalProperties: false
      properties:
        problem: *problem
        p: {<<: *list, items: *p}
        n_train: *size
        n_test: *size
        repeats: {type: integer, minimum: 1, maximum: 100}
        experiments: *regressed
    sizes:
      type: object
      additionalProperties: false
      properties:
        problem: *problem
        p: *p
        totals: {<<: *list, items: *size}
        ratios:
          <<: *list
          items:
            type: array
            minItems: 2
            maxItems: 2
            items: {type: integer, minimum: 1, maximum: 1000}
        experiments: *regressed
    normality:
      type: object
      additionalProperties: false
      properties:
        problem: *problem
        p: *p
        n_train: *size
        n_test: *size
        experiments: *regressed
