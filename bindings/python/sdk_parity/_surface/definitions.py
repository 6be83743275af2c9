"""Defines the types that were named: enums, typed dicts, models and aliases."""

from __future__ import annotations

import enum
import functools
import typing
from collections.abc import Iterator
from typing import Any

from . import shapes
from .annotations import Scope, own_annotations
from .ids import subject_of
from .models import Field, Model, model_of, variants_of
from .types import (
    NOT_GIVEN,
    Alias,
    DictForm,
    Generic,
    Place,
    Type,
    bare,
    bound_variables,
    describe,
    is_typed_dict,
)


@functools.cache
def definition(id: str) -> dict[str, Any]:
    match subject := subject_of(id):
        case Alias(name, annotation, place):
            return {"name": name, "form": "alias", "inner": describe(annotation, place)}
        case DictForm(kind):
            fields = [field_of(own._replace(required=False), {}) for own in Model(kind).fields.values()]
            return {"name": kind.__name__, "fields": fields}
        case Generic(kind, variables):
            return {"name": kind.__name__, **_class(kind, variables)}
        case type():
            return {"name": subject.__name__, **_class(subject, {})}
    return shapes.definition(subject)


def field_of(field: Field, variables: dict[Any, Type]) -> dict[str, Any]:
    wire_name = field.wire_name or bare(field.annotation, field.scope).alias
    of = describe(field.annotation, Place(field.scope, variables))
    return {
        "name": field.name,
        "wire_name": None if wire_name == field.name else wire_name,
        "type": "any" if of == NOT_GIVEN else of,
        "required": field.required,
    }


def typed_dict_fields(kind: Any) -> Iterator[Field]:
    for name, annotation in own_annotations(kind).items():
        # With postponed annotations, the class itself does not know which keys are marked.
        scope = Scope.of(_declaring(kind, name))
        marks = bare(annotation, scope).qualifiers
        required = "Required" in marks or ("NotRequired" not in marks and name in kind.__required_keys__)
        yield Field(name, annotation, scope, required)


def _class(kind: Any, variables: dict[Any, Type]) -> dict[str, Any]:
    place = Place(Scope.of(kind), _with_inherited(kind, variables))
    if issubclass(kind, enum.Enum):
        values = {name: own.value for name, own in kind.__members__.items()}
        members = {name: own if isinstance(own, str | int | float) else name for name, own in values.items()}
        return {"form": "enum", "members": members}
    if is_typed_dict(kind):
        form, fields = "record", list(typed_dict_fields(kind))
        extra = getattr(kind, "__extra_items__", None)
        extra = None if "NoExtraItems" in repr(extra) or "Never" in repr(extra) else extra
    else:
        model = model_of(kind) or Model(kind)
        if (variants := variants_of(model)) is not None:
            return {"form": "alias", "inner": describe(variants, place)}
        if (wrapped := model.wrapped) is not None:
            return {"form": "wrapper", "inner": describe(wrapped, place)}
        form, fields, extra = "model", list(model.fields.values()), model.extra
    return {
        "form": form,
        "fields": [field_of(own, place.variables) for own in fields],
        "extra": None if extra is None else describe(extra, place),
    }


def _with_inherited(kind: Any, variables: dict[Any, Type]) -> dict[Any, Type]:
    """Adds what a base such as `Page[Item]` binds."""
    for base in vars(kind).get("__orig_bases__", ()):
        origin = typing.get_origin(base)
        if isinstance(origin, type):
            bound = bound_variables(origin, typing.get_args(base), Place(Scope.of(kind), variables))
            variables = _with_inherited(origin, bound) | variables
    return variables


def _declaring(kind: Any, key: str) -> Any:
    """A typed dict holds the annotations of its bases as its own."""
    for base in vars(kind).get("__orig_bases__", ()):
        base = typing.get_origin(base) or base
        if is_typed_dict(base) and own_annotations(base).get(key) is own_annotations(kind)[key]:
            return _declaring(base, key)
    return kind
