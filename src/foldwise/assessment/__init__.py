"""How far the CV error on a user's own data can be trusted: checks, resampling, intervals."""
