# `foldwise run` lays this file over its defaults: keep only the keys that you want to set.

format: 1

seed: 1
# Per setting. Four times as many halve the Monte Carlo errors, and finished ones are kept.
experiments: 2000
# The sample sizes of the tables and figures: as-stated follows the tree paper's text, and
# reconciled doubles them, as its published numbers imply.
reading: reconciled

# Any part of the paper's design can change too. Blocks merge, and a list replaces the default.
# paper:
#   shapes:
#     problems: [rectangle, circle]
#     p: 0.2
