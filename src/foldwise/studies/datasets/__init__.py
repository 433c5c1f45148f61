"""`foldwise assess`, for each entry under ``datasets`` in the config."""
