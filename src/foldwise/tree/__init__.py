"""Classification trees, pruned by cross-validation."""
