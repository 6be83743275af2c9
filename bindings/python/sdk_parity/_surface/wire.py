"""Opens a model for the plain writer: one level of it, under its wire names."""

from __future__ import annotations

import io
from typing import Any

from .._runtime.plain import is_pager
from .caching import per_class
from .models import Model, declares, means_not_given, model_of, variants_of
from .types import bare, is_data_class


def open_result(value: Any) -> object:
    """Anything but a model is given back as it is."""
    model = model_of(type(value))
    if model is None or (is_pager(value) and not _is_wrapper(model)):
        return value
    has_own_form = callable(getattr(model.kind, "to_dict", None)) and hasattr(model.kind, "from_dict")
    if has_own_form and not model.tracks_what_is_set() and not any(_wire_names(model).values()):
        # Only its own code knows the wire names.
        return value.to_dict()
    opened = _open(model, value)
    if _is_wrapper(model) or not isinstance(opened, dict) or None not in opened.values():
        return opened
    if not model.tracks_what_is_set():
        names = _wire_names(model)
        kept = {names[name] or name for name, own in model.fields.items() if own.required}
    elif has_own_form:
        # A generated `from_dict` sets every field, and `to_dict` knows which may be null.
        kept = set(value.to_dict())
    else:
        return opened
    return {name: own for name, own in opened.items() if own is not None or name in kept}


def open_argument(value: Any) -> object:
    """A file is not read, since the SDK is still to do that."""
    kind = type(value)
    if isinstance(value, io.IOBase):
        return None
    if declares(kind, "get_secret_value"):
        return value.get_secret_value()
    model = model_of(kind) or (Model(kind) if is_data_class(kind) else None)
    return _open(model, value) if model else value


def _open(model: Model, value: Any) -> object:
    if variants_of(model) is not None and value._composed_instances:
        return value._composed_instances[0]
    if _is_wrapper(model):
        return model.unwrap(value)
    names = _wire_names(model)
    held = model.held(value).items()
    return {names.get(name) or name: own for name, own in held if not means_not_given(type(own))}


@per_class
def _is_wrapper(model: Model) -> bool:
    return model.wrapped is not None


@per_class
def _wire_names(model: Model) -> dict[str, str | None]:
    return {
        name: own.wire_name or bare(own.annotation, own.scope).alias for name, own in model.fields.items()
    }
