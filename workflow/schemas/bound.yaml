bound:
  type: object
  additionalProperties: false
  properties:
    shape: &shape {enum: [rectangle, circle, triangle]}
    p: &share {type: number, minimum: 0, maximum: 1}
    majority:
      <<: &block {type: object, additionalProperties: false}
      properties:
        p: *share
    histogram:
      <<: *block
      properties:
        bins: {type: integer, minimum: 1, maximum: 1000}
        threshold: *share
        noise: *share
    risks:
      <<: *block
      properties:
        sizes: &sizes
          <<: &list {type: array, minItems: 1, maxItems: 20, uniqueItems: true}
          items: {type: integer, minimum: 4, maximum: 100000}
        point: {type: array, minItems: 2, maxItems: 2, items: *share}
        data_sets: &data_sets {type: integer, minimum: 10, maximum: 10000}
    tails:
      <<: *block
      properties:
        n: {type: integer, minimum: 4, maximum: 2500}
        data_sets: *data_sets
    consistency:
      <<: *block
      properties:
        sizes: *sizes
        leave_one_out_up_to: {type: integer, minimum: 0, maximum: 100000}
        epsilons: {<<: *list, maxItems: 4, items: {type: number, minimum: 0.02, maximum: 0.45}}
        data_sets: *data_sets
    tradeoff:
      <<: *block
      properties:
        n: {type: integer, minimum: 40, maximum: 100000}
        data_sets: *data_sets
    estimands:
      <<: *block
      properties:
        shapes: {<<: *list, items: *shape}
        sizes: *sizes
        data_sets: *data_sets
