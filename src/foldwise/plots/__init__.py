"""Figures, in one shared style."""
