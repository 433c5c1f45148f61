"""The ``foldwise`` command."""
