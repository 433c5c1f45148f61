"""How results are written and read."""
