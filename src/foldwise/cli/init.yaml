# `foldwise run` lays this file over its defaults: keep only the keys that you want to set.

format: 1

seed: 1
# Per setting. Four times as many halve the Monte Carlo errors, and finished ones are kept.
experiments: 2000
# How the tables and figures take the tree paper's words. fold-trees comes closest to its numbers.
# as-stated uses the pruned tree's test error at the stated sizes, and reconciled at twice those.
reading: fold-trees

# Any part of the paper's design can change too. Blocks merge, and a list replaces the default.
# paper:
#   shapes:
#     problems: [rectangle, circle]
#     p: 0.2
