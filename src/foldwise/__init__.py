"""How far can a cross-validation error be trusted?

The names in ``__all__`` and in ``foldwise.bound`` are the public interface; all else may change.
``__init__.pyi`` lists them. They load on first use, so that commands and jobs start quickly.
"""

import importlib

import lazy_loader

__version__ = "0.3.0"

# `splits` is a function here. Python binds a subpackage's name only when it first loads it.
importlib.import_module("foldwise.splits")
del globals()["splits"]

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
