coverage:
  type: object
  additionalProperties: false
  properties:
    problems:
      {type: array, minItems: 1, uniqueItems: true, items: {enum: [rectangle, circle, triangle]}}
    sizes:
      {type: array, minItems: 1, uniqueItems: true, items: {type: integer, minimum: 10, maximum: 5000}}
    p: {type: number, minimum: 0, maximum: 1}
    level: {type: number, exclusiveMinimum: 0, exclusiveMaximum: 1}
    data_sets: {type: integer, minimum: 2, maximum: 100000}
