format: {type: integer, enum: [1]}
seed: {type: integer, minimum: 0, maximum: 18446744073709551615}
experiments: {type: integer, minimum: 1, maximum: 100000000}
reading: {enum: [reconciled, as-stated]}
folds: {type: integer, minimum: 2, maximum: 1000}
batch_size: {type: integer, minimum: 1, maximum: 1000000}
