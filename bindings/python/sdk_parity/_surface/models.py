"""Each kind of model class: its fields, how one is built, and what an instance holds."""

from __future__ import annotations

import dataclasses
import functools
import inspect
import re
import sys
import types
import typing
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from .annotations import Scope, evaluate, own_annotations
from .caching import per_class
from .source import is_standard, package_of

_NOT_GIVEN = re.compile(
    r"_*(not_?given|not_?set|omit|unset|undefined|missing|sentinel|ellipsis)(_?type)?", re.I
)
_EXTRA_FIELD = "additional_properties"


class Field(NamedTuple):
    name: str
    annotation: Any
    scope: Scope
    required: bool
    wire_name: str | None = None
    keyword: str | None = None
    """What the constructor calls it, if not by its name."""


class Model:
    """A class whose constructor takes its fields. The subclasses know more of theirs."""

    def __init__(self, kind: Any) -> None:
        self.kind = kind
        self.scope = Scope.of(kind)

    @functools.cached_property
    def fields(self) -> dict[str, Field]:
        return {field.name: field for field in self._fields()}

    @property
    def extra(self) -> Any:
        """The annotation of the keys that it takes besides; None if it takes none."""
        return Any if any(own.kind == own.VAR_KEYWORD for own in self._parameters.values()) else None

    @property
    def wrapped(self) -> Any:
        """The annotation of the one value that it is built around; None if it has fields."""
        return None

    def build(self, fields: dict[str, Any], extra: dict[str, Any]) -> object:
        return self.kind(**{self.fields[name].keyword or name: own for name, own in fields.items()}, **extra)

    def wrap(self, value: object) -> object:
        return self.kind(value)

    def unwrap(self, instance: Any) -> object:
        return instance.value

    def held(self, instance: Any) -> dict[str, Any]:
        """By field name, with any other keys. What is known never to have been set is left out."""
        state = getattr(instance, "__dict__", {})
        return {name: getattr(instance, name, state.get(f"_{name}")) for name in self.fields}

    def tracks_what_is_set(self) -> bool:
        """If not, a None cannot be told from a field that was never set."""
        return False

    @functools.cached_property
    def _parameters(self) -> Mapping[str, inspect.Parameter]:
        is_tuple = issubclass(self.kind, tuple) or self.kind.__init__ is object.__init__
        found = signature(self.kind if is_tuple else types.MethodType(self.kind.__init__, self.kind))
        return found.parameters

    def _fields(self) -> Iterator[Field]:
        scope = Scope(getattr(self.kind.__init__, "__module__", self.scope.module), self.kind)
        # AutoRest's table.
        wire = self.kind._attribute_map if declares(self.kind, "_attribute_map") else {}
        for name, own in self._parameters.items():
            if own.kind not in (own.VAR_POSITIONAL, own.VAR_KEYWORD) and name[0] != "_":
                annotation = Any if own.annotation is own.empty else own.annotation
                entry = wire.get(name)
                key = entry.get("key") if isinstance(entry, dict) else entry
                yield Field(name, annotation, scope, own.default is own.empty, key)

    def _scope_of(self, name: str) -> Scope:
        declaring = (base for base in self.kind.__mro__ if name in own_annotations(base))
        return Scope.of(next(declaring, self.kind))


class _Dataclass(Model):
    def _fields(self) -> Iterator[Field]:
        for own in dataclasses.fields(self.kind):
            if own.init:
                required = own.default is own.default_factory is dataclasses.MISSING
                wire_name = _declared_name(own.name, own.metadata)
                yield Field(own.name, own.type, self._scope_of(own.name), required, wire_name)

    def held(self, instance: Any) -> dict[str, Any]:
        return {own.name: getattr(instance, own.name, None) for own in dataclasses.fields(instance)}


class _Attrs(Model):
    @property
    def extra(self) -> Any:
        return Any if any(own.name == _EXTRA_FIELD for own in self.kind.__attrs_attrs__) else None

    def _fields(self) -> Iterator[Field]:
        for own in self.kind.__attrs_attrs__:
            if own.init and own.name != _EXTRA_FIELD:
                keyword = getattr(own, "alias", None) or own.name.lstrip("_")
                required = self._parameters[keyword].default is inspect.Parameter.empty
                wire_name = _declared_name(own.name, own.metadata)
                yield Field(own.name, own.type or Any, self._scope_of(own.name), required, wire_name, keyword)

    def build(self, fields: dict[str, Any], extra: dict[str, Any]) -> object:
        if self.extra is None:
            return super().build(fields, extra)
        built = super().build(fields, {})
        getattr(built, _EXTRA_FIELD).update(extra)
        return built

    def held(self, instance: Any) -> dict[str, Any]:
        return _spread({own.name: getattr(instance, own.name, None) for own in self.kind.__attrs_attrs__})


class _Pydantic(Model):
    @functools.cached_property
    def _declared(self) -> dict[str, Any]:
        if getattr(self.kind, "__pydantic_fields_complete__", True) is False:
            self.kind.model_rebuild(raise_errors=False)
        return dict(getattr(self.kind, "__pydantic_fields__", None) or self.kind.model_fields)

    @property
    def _config(self) -> Mapping[str, Any]:
        return getattr(self.kind, "model_config", None) or getattr(self.kind, "__pydantic_config__", {})

    @functools.cached_property
    def _root(self) -> str | None:
        if getattr(self.kind, "__pydantic_root_model__", False):
            return "root"
        # The second is how OpenAPI Generator writes `oneOf` and `anyOf`.
        return next((name for name in ("__root__", "actual_instance") if name in self._declared), None)

    @functools.cached_property
    def _has_extra_field(self) -> bool:
        return _EXTRA_FIELD in self._declared and self._declared[_EXTRA_FIELD].alias in (None, _EXTRA_FIELD)

    @property
    def extra(self) -> Any:
        return Any if self._has_extra_field or self._config.get("extra") == "allow" else None

    @property
    def wrapped(self) -> Any:
        variants = [
            own.annotation for name, own in self.fields.items() if re.match(r"(one|any)of_schema_", name)
        ]
        if self._root == "actual_instance" and variants:
            return typing.Union[tuple(variants)]  # noqa: UP007
        return self.fields[self._root].annotation if self._root else None

    def _fields(self) -> Iterator[Field]:
        for name, own in self._declared.items():
            if name != _EXTRA_FIELD or not self._has_extra_field:
                yield self._field(name, own)

    def _field(self, name: str, own: Any) -> Field:
        read_as = (own.validation_alias, *getattr(own.validation_alias, "choices", ()), own.alias)
        alias = next((each for each in read_as if isinstance(each, str)), None)
        wire_name = own.serialization_alias or alias or alias_in(own.metadata)
        keyword = alias if self._config.get("validate_by_alias", True) else None
        return Field(name, own.annotation, self._scope_of(name), own.is_required(), wire_name, keyword)

    def build(self, fields: dict[str, Any], extra: dict[str, Any]) -> object:
        return super().build(fields, {_EXTRA_FIELD: extra} if extra and self._has_extra_field else extra)

    def wrap(self, value: object) -> object:
        return self.kind(**{str(self._root): value})

    def unwrap(self, instance: Any) -> object:
        return getattr(instance, str(self._root))

    def held(self, instance: Any) -> dict[str, Any]:
        if dataclasses.is_dataclass(self.kind):
            return super().held(instance)
        is_current = hasattr(self.kind, "model_fields_set")
        given = instance.model_fields_set if is_current else instance.__fields_set__
        found = {name: own for name, own in vars(instance).items() if name in given or name == _EXTRA_FIELD}
        found |= (instance.model_extra if is_current else None) or {}
        return _spread(found) if self._has_extra_field else found

    def tracks_what_is_set(self) -> bool:
        return not dataclasses.is_dataclass(self.kind)


class _Pydantic1(_Pydantic):
    @functools.cached_property
    def _declared(self) -> dict[str, Any]:
        return dict(self.kind.__fields__)

    @property
    def _config(self) -> Mapping[str, Any]:
        return {"extra": self.kind.__config__.extra}

    def _field(self, name: str, own: Any) -> Field:
        annotation = getattr(own, "annotation", own.outer_type_)
        annotation = typing.Optional[annotation] if own.allow_none else annotation  # noqa: UP045
        wire_name = own.alias if own.alias != name else None
        return Field(name, annotation, self._scope_of(name), own.required is True, wire_name, own.alias)


class _TypeTable(Model):
    """OpenAPI Generator's and Swagger Codegen's classes, with a table of types and an `attribute_map`."""

    @functools.cached_property
    def _types(self) -> Mapping[str, Any]:
        return getattr(self.kind, "openapi_types", None) or getattr(self.kind, "swagger_types", {})

    @property
    def variants(self) -> Any:
        """Of a composed class. Each is accepted in its place."""
        schemas = getattr(self.kind, "_composed_schemas", None) or {}
        found = [*schemas.get("oneOf", ()), *schemas.get("anyOf", ())]
        return self._annotation(tuple(found)) if found else None

    @property
    def extra(self) -> Any:
        found = getattr(self.kind, "additional_properties_type", None)
        return found and (Any if dict in found else self._annotation(found))

    @property
    def wrapped(self) -> Any:
        if list(self._types) != ["value"] or self.kind.attribute_map:
            return None
        allowed = getattr(self.kind, "allowed_values", None) or ()
        allowed = allowed.get(("value",), {}).values() if isinstance(allowed, dict) else allowed
        if allowed and not isinstance(self._types["value"][0], list):
            return typing.Literal[tuple(sorted(allowed, key=str))]
        return self._annotation(self._types["value"])

    def _fields(self) -> Iterator[Field]:
        for name, declared in self._types.items():
            annotation, own = self._annotation(declared), self._parameters.get(name)
            if own and "none_type" in str(own.annotation):
                annotation = typing.Optional[annotation]  # noqa: UP045
            required = own is not None and own.default is own.empty
            yield Field(name, annotation, self.scope, required, self.kind.attribute_map.get(name))

    def _annotation(self, declared: Any) -> Any:
        """From `(str, [Pet], {str: (int,)})`, or in the oldest form from text such as `list[Pet]`."""
        match declared:
            case str():
                return documented_type(declared, self.scope)
            case tuple() if declared:
                return typing.Union[tuple(map(self._annotation, declared))]  # noqa: UP007
            case list():
                return types.GenericAlias(list, self._annotation(tuple(declared)))
            case dict():
                return types.GenericAlias(dict, (str, self._annotation(tuple(declared.values()))))
            case type():
                return declared | None if getattr(declared, "_nullable", False) else declared
        return None if declared is None else Any

    def build(self, fields: dict[str, Any], extra: dict[str, Any]) -> object:
        # The constructor refuses these, though the model can hold them.
        later = {name for name in getattr(self.kind, "read_only_vars", ()) if name in fields}
        built = super().build({name: own for name, own in fields.items() if name not in later}, extra)
        for name in later:
            setattr(built, name, fields[name])
        return built

    def held(self, instance: Any) -> dict[str, Any]:
        return dict(instance._data_store) if self.tracks_what_is_set() else super().held(instance)

    def tracks_what_is_set(self) -> bool:
        return hasattr(self.kind, "required_properties")


@per_class
def model_of(kind: type) -> Model | None:
    """None for a class that declares no fields, which `Model` may still describe by its constructor."""
    is_base = package_of(kind) == "pydantic" and kind.__name__ == "BaseModel"
    if is_base or (is_standard(package_of(kind)) and not dataclasses.is_dataclass(kind)):
        return None
    if declares(kind, "model_fields_set") or declares(kind, "__pydantic_fields__"):
        return _Pydantic(kind)
    if declares(kind, "__fields_set__"):
        return _Pydantic1(kind)
    if declares(kind, "attribute_map") and (
        declares(kind, "openapi_types") or declares(kind, "swagger_types")
    ):
        return _TypeTable(kind)
    if declares(kind, "__attrs_attrs__"):
        return _Attrs(kind)
    if dataclasses.is_dataclass(kind):
        return _Dataclass(kind)
    is_named_tuple = issubclass(kind, tuple) and declares(kind, "_fields")
    return Model(kind) if is_named_tuple or declares(kind, "_attribute_map") else None


def declares(kind: type, name: str) -> bool:
    """Not `hasattr`, since the metaclass of an open enum answers to any name."""
    return any(name in vars(base) for base in kind.__mro__)


def variants_of(model: Model) -> Any:
    return model.variants if isinstance(model, _TypeTable) else None


def signature(function: Any) -> inspect.Signature:
    if sys.version_info >= (3, 14):
        import annotationlib

        return inspect.signature(function, annotation_format=annotationlib.Format.FORWARDREF)
    return inspect.signature(function)


def documented_type(text: str, scope: Scope) -> Any:
    """As generators write types in tables and docstrings: `list[Pet]`, `[Pet]`, `dict(str, Pet)`."""
    text = re.sub(r"dict\((.*)\)", r"dict[\1]", text.strip())
    text = re.sub(r"(?<![\w\]])\[", "list[", text)
    if text in ("date", "datetime"):
        return getattr(sys.modules["datetime"], text)
    return evaluate(text, scope)


def means_not_given(kind: type) -> bool:
    return _NOT_GIVEN.fullmatch(kind.__name__) is not None


def alias_in(metadata: Any) -> str | None:
    """The wire name among the extras of an `Annotated`."""
    found = (getattr(own, key, None) for own in metadata for key in ("serialization_alias", "alias"))
    return next((own for own in found if isinstance(own, str)), None)


def _declared_name(name: str, metadata: Mapping[str, Any]) -> str | None:
    """In a field's metadata, as dataclasses-json, marshmallow and others keep it."""
    if rename := metadata.get("dataclasses_json", {}).get("letter_case"):
        return str(rename(name))
    found = (metadata.get(key) for key in ("alias", "data_key", "field_name"))
    return next((own for own in found if isinstance(own, str)), None)


def _spread(held: dict[str, Any]) -> dict[str, Any]:
    extra = held.pop(_EXTRA_FIELD, None)
    return {**(extra or {}), **held}
