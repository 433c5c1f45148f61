optional_targets:
  type: array
  uniqueItems: true
  items: {enum: [learners, allocation, coverage]}
