"""Wraps every import, as pact-python and some tracers do."""

import builtins

real = builtins.__import__
builtins.__import__ = lambda *args, **kwargs: real(*args, **kwargs)
