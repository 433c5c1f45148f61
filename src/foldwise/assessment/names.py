"""The interval methods: their keys in stored results, and their names for readers."""

METHODS = {
    "nested_cv": "Nested CV",
    "corrected_t": "Corrected t",
    "wald": "Wald",
    "guaranteed_folds": "Guaranteed, folds",
    "guaranteed_blocks": "Guaranteed, blocks",
}
