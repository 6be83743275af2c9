"""Turns an annotation into a type as Rust reads it. A class is only named, and defined later."""

from __future__ import annotations

import collections.abc as abc
import enum
import io
import json
import os
import types
import typing
from typing import Any, NamedTuple

from .annotations import Scope, evaluate
from .ids import class_id, register
from .models import Model, alias_in, means_not_given, model_of
from .source import is_standard, package_of

Type = str | dict[str, Any]

_SCALARS: dict[object, Type] = {bool: "boolean", int: "integer", float: "number", str: "string"}
_NATIVES = {
    "datetime.datetime": "date_time",
    "datetime.date": "date",
    "datetime.time": "time",
    "uuid.UUID": "uuid",
    "decimal.Decimal": "decimal",
    "builtins.bytes": "bytes",
    "builtins.bytearray": "bytes",
    "threading.Event": "signal",
}
_PYDANTIC_NATIVES = {"datetime": "date_time", "date": "date", "url": "url"}
_QUALIFIERS = ("Required", "NotRequired", "ReadOnly", "Final", "Unpack")
NOT_GIVEN: Type = {"union": []}


class Place(NamedTuple):
    """Where an annotation is read."""

    scope: Scope
    variables: dict[Any, Type] = {}  # noqa: RUF012
    """What each type variable stands for."""
    expanding: tuple[str, ...] = ()
    """The quoted names that are being described, to notice one that refers to itself."""


class Alias(NamedTuple):
    name: str
    annotation: Any
    place: Place


class Generic(NamedTuple):
    kind: type
    variables: dict[Any, Type]


class DictForm(NamedTuple):
    """A dict that stands for the attributes of this class."""

    kind: type


class Bare(NamedTuple):
    """An annotation without what only qualifies it."""

    annotation: Any
    scope: Scope
    qualifiers: set[str]
    alias: str | None


def bare(annotation: Any, scope: Scope) -> Bare:
    qualifiers: set[str] = set()
    alias = None
    seen = set()
    while True:
        origin = typing.get_origin(annotation)
        if (text := _quoted(annotation)) is not None:
            scope = _scope_of(annotation, scope)
            annotation = Any if text in seen else evaluate(text, scope)
            seen.add(text)
        elif origin is typing.Annotated:
            annotation, *metadata = typing.get_args(annotation)
            alias = alias or alias_in(metadata)
        elif (name := _special_name(origin)) in _QUALIFIERS:
            qualifiers.add(name)
            annotation = typing.get_args(annotation)[0]
        else:
            return Bare(annotation, scope, qualifiers, alias)


def describe(annotation: Any, place: Place) -> Type:
    if (text := _quoted(annotation)) is not None:
        scope = _scope_of(annotation, place.scope)
        if text in place.expanding:
            alias = Alias(text, text, Place(scope, place.variables))
            return {"named": register(f"{scope.module}:{text}", alias)}
        place = place._replace(expanding=(*place.expanding, text))
    annotation, scope, _, _ = bare(annotation, place.scope)
    place = place._replace(scope=scope)
    origin, arguments = typing.get_origin(annotation) or annotation, typing.get_args(annotation)
    if annotation is None or annotation is types.NoneType:
        return "null"
    if origin is typing.Union or origin is types.UnionType:
        return union([describe(own, place) for own in _with_dict_form(arguments, scope)])
    if _special_name(origin) == "Literal":
        return union([_literal(own, place) for own in arguments])
    if isinstance(annotation, DictForm):
        return {"named": register(f"{class_id(annotation.kind)}:dict", annotation)}
    if isinstance(annotation, typing.TypeVar):
        bound = [annotation.__bound__] if annotation.__bound__ else annotation.__constraints__ or [Any]
        return place.variables.get(annotation) or union([describe(own, place) for own in bound])
    if type(origin).__name__ == "TypeAliasType":
        return _alias(origin, arguments, place)
    if hasattr(annotation, "__supertype__"):
        return describe(annotation.__supertype__, place)
    if _special_name(origin) == "LiteralString":
        return "string"
    if origin is Any or origin is object or not isinstance(origin, type):
        return "any"
    return _class(origin, arguments, place)


def union(variants: list[Type]) -> Type:
    flat = [
        inner for own in variants for inner in (own.get("union", [own]) if isinstance(own, dict) else [own])
    ]
    # By their text, since `True == 1`.
    distinct = list({repr(own): own for own in flat}.values())
    return distinct[0] if len(distinct) == 1 else {"union": distinct}


def native(kind: str, name: str = "") -> Type:
    return {"native": {"kind": kind, "class": name}}


def is_typed_dict(kind: object) -> bool:
    return isinstance(kind, type) and issubclass(kind, dict) and hasattr(kind, "__required_keys__")


def bound_variables(generic: Any, arguments: tuple[Any, ...], place: Place) -> dict[Any, Type]:
    parameters = getattr(generic, "__type_params__", ()) or getattr(generic, "__parameters__", ())
    return {variable: describe(own, place) for variable, own in zip(parameters, arguments, strict=False)}


def _alias(alias: Any, arguments: tuple[Any, ...], place: Place) -> Type:
    variables = bound_variables(alias, arguments, place)
    try:
        value = alias.__value__
    except NameError:
        return "any"
    subject = Alias(alias.__name__, value, Place(Scope(alias.__module__), variables))
    return {"named": register(f"{alias.__module__}:{alias.__name__}{_suffix(variables)}", subject)}


def _literal(value: object, place: Place) -> Type:
    if isinstance(value, enum.Enum):
        is_plain = isinstance(value, str | int)
        return {"literal": value.value} if is_plain else describe(type(value), place)
    return {"literal": value} if isinstance(value, str | int | float) else describe(type(value), place)


def _class(kind: type, arguments: tuple[Any, ...], place: Place) -> Type:
    if means_not_given(kind):
        return NOT_GIVEN
    if not (issubclass(kind, enum.Enum) or is_typed_dict(kind) or model_of(kind)):
        if found := _scalar(kind) or _file(kind, arguments) or _container(kind, arguments, place):
            return found
        if constants := _constants(kind):
            return union([{"literal": own} for own in constants])
        if package_of(kind) != place.scope.package or not is_data_class(kind):
            return {"opaque": kind.__name__}
    if variables := bound_variables(kind, arguments, place):
        return {"named": register(class_id(kind) + _suffix(variables), Generic(kind, variables))}
    return {"named": register(class_id(kind), kind)}


def _scalar(kind: type) -> Type | None:
    if package_of(kind) in ("pydantic", "pydantic_core"):
        for ending, found in _PYDANTIC_NATIVES.items():
            if kind.__name__.lower().endswith(ending) and not issubclass(kind, str):
                return native(found, class_id(kind))
        if kind.__name__ in ("SecretStr", "EmailStr", "StrictBool"):
            return "boolean" if kind.__name__ == "StrictBool" else "string"
    for base in kind.__mro__:
        if base in _SCALARS:
            return _SCALARS[base]
        if name := _NATIVES.get(f"{base.__module__}.{base.__name__}"):
            return native(name, base.__name__)
    return None


def _file(kind: type, arguments: tuple[Any, ...]) -> Type | None:
    if issubclass(kind, os.PathLike):
        return native("path")
    if issubclass(kind, io.TextIOBase | typing.TextIO) or (kind is typing.IO and arguments == (str,)):
        return native("stream", "TextIO")
    if issubclass(kind, io.IOBase | typing.IO) and is_standard(package_of(kind)):
        return native("file", kind.__name__)
    is_protocol = getattr(kind, "_is_protocol", False)
    return native("file") if is_protocol and hasattr(kind, "read") else None


def _container(kind: type, arguments: tuple[Any, ...], place: Place) -> Type | None:
    inner = [
        describe(own, place) for own in arguments if own is not ... and not isinstance(own, list | tuple)
    ]
    if kind is tuple and inner and ... not in arguments:
        return {"tuple": inner}
    if issubclass(kind, abc.Mapping):
        return {"map": inner[-1] if inner else "any"}
    if issubclass(kind, abc.Set):
        return {"set": inner[0] if inner else "any"}
    is_protocol = getattr(kind, "_is_protocol", False) and hasattr(kind, "__iter__")
    if issubclass(kind, abc.Sequence) or kind in (abc.Iterable, abc.Collection) or is_protocol:
        return {"list": inner[0] if inner else "any"}
    return None


def _constants(kind: type) -> list[str]:
    """Of a class that only gives names to the strings that may be passed."""
    public = {name: own for name, own in vars(kind).items() if name[0] != "_"}
    is_list = "__init__" not in vars(kind) and all(
        name.isupper() and type(own) is str for name, own in public.items()
    )
    return list(public.values()) if is_list else []


def is_data_class(kind: type) -> bool:
    """Whether its constructor takes data, and it does little more than convert itself."""
    is_abstract = getattr(kind, "_is_protocol", False) or getattr(kind, "__abstractmethods__", None)
    if is_abstract or is_standard(package_of(kind)) or issubclass(kind, enum.Enum | abc.Iterable):
        return False
    methods = [name for name, own in vars(kind).items() if name[0] != "_" and callable(own)]
    is_conversion = [name.startswith(("to_", "from_", "as_")) or name in ("dict", "json") for name in methods]
    try:
        return all(is_conversion) and bool(Model(kind).fields)
    except (TypeError, ValueError):
        return False


def _with_dict_form(variants: tuple[Any, ...], scope: Scope) -> list[Any]:
    """In `dict | Options`, where `to_dict` gives the attributes, the dict's keys are their names."""
    for own in variants if dict in variants else ():
        kind = bare(own, scope).annotation
        code = getattr(getattr(kind, "to_dict", None), "__code__", None)
        if code and {"__dict__", "vars"} & set(code.co_names) and not model_of(kind):
            return [DictForm(kind) if each is dict else each for each in variants if each is not own]
    return list(variants)


def _suffix(variables: dict[Any, Type]) -> str:
    return json.dumps(list(variables.values()), separators=(",", ":")) if variables else ""


def _quoted(annotation: Any) -> str | None:
    if isinstance(annotation, typing.ForwardRef):
        return annotation.__forward_arg__
    return annotation if isinstance(annotation, str) else None


def _scope_of(quoted: Any, scope: Scope) -> Scope:
    module = getattr(quoted, "__forward_module__", None)
    return Scope(module, scope.owner) if isinstance(module, str) else scope


def _special_name(origin: Any) -> str:
    """By name, since `typing_extensions` has its own of each."""
    is_special = getattr(origin, "__module__", None) in ("typing", "typing_extensions")
    return str(getattr(origin, "_name", "")) if is_special else ""
