"""Simulated experiments: problems with known oracles, and the regression of D1 on D2."""
