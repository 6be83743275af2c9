"""Gives an operation the environment variables that it asks for."""

import os

Variables = dict[str, str | None]


def set_variables(variables: Variables) -> Variables:
    """None unsets a variable. Gives the values that they had."""
    before: Variables = {name: os.environ.pop(name, None) for name in variables}
    os.environ.update({name: value for name, value in variables.items() if value is not None})
    return before
