datasets:
  type: object
  propertyNames:
    pattern: '^[A-Za-z0-9][A-Za-z0-9_.-]{0,63}$(?!\n)'
    description: up to 64 letters, digits, dots, hyphens and underscores, a letter or digit first
  additionalProperties:
    type: object
    additionalProperties: false
    required: [file]
    properties:
      file: {type: string, minLength: 1, pattern: '^[^\x00]*$', description: a path}
      target: &column {type: [string, integer]}
      learner: {type: [string, object, array], minItems: 1, items: {type: [string, object]}}
      group: *column
      drop: &columns {type: [string, integer, array], items: *column}
      keep: *columns
      duplicates: {enum: [together, independent]}
      level: {type: number, exclusiveMinimum: 0, exclusiveMaximum: 1}
      quick: {type: boolean}
      seed: {type: integer, minimum: 0, maximum: 18446744073709551615}
      sheet: {type: [string, integer]}
      header: {anyOf: [{type: integer, minimum: 1}, {enum: [none]}]}
      separator: {type: string, minLength: 1}
      decimal: {enum: [point, comma]}
      dates: {enum: [dmy, mdy]}
      encoding: {type: string}
      missing: {type: [string, number, array], items: {type: [string, number]}}
