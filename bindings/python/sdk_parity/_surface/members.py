"""Lists the public members of an object, a class or a module, without running any of them."""

from __future__ import annotations

import collections.abc as abc
import enum
import functools
import inspect
import re
import sys
import types
import typing
import zlib
from typing import Any, NamedTuple

from .annotations import Scope, own_annotations
from .caching import per_class
from .ids import class_id
from .models import model_of
from .shapes import operations_of
from .source import assigned_attributes, is_standard, package_of
from .types import bare, is_typed_dict

METHOD, OBJECT, OTHER = "method", "object", "other"
_TRANSPORT = re.compile(r"\w*(HttpClient|HttpRequests|RestClient|Transport|Requestor|SdkConfig)\w*", re.I)
_DATA = re.compile(r"(Optional\[)?(str|int|float|bool|bytes|[lL]ist|[dD]ict|None)\b")


class InstanceOf(NamedTuple):
    """Stands for an object of which only the class is known."""

    kind: type


def listing(holder: object) -> dict[str, Any]:
    is_mapping = isinstance(holder, abc.Mapping) and is_standard(package_of(type(holder)))
    if isinstance(holder, abc.Mapping) and is_mapping:
        name, found = "", {key: _kind_of(own, None) for key, own in holder.items() if isinstance(key, str)}
    elif isinstance(holder, InstanceOf):
        name, found = class_id(holder.kind), _of_class(holder.kind) | _assigned(holder.kind)
    elif isinstance(holder, type):
        name, found = f"{class_id(holder)}:class", _static(holder)
    elif isinstance(holder, types.ModuleType):
        name, found = holder.__name__, _of_module(holder)
    else:
        name, found = (
            "" if is_standard(package_of(type(holder))) else class_id(type(holder)),
            _of_instance(holder),
        )
    members = {key: kind for key, kind in found.items() if key[:1] != "_"}
    # Objects of one class differ where their members are made at run time.
    name = name and f"{name}:{zlib.crc32(' '.join(sorted(members)).encode()):x}"
    return {"class": name, "is_mapping": is_mapping, "is_indexed": is_indexed(holder), "members": members}


def is_indexed(holder: object) -> bool:
    """Whether `holder[key]` is declared to give a resource."""
    return _has_indexed_resources(holder.kind if isinstance(holder, InstanceOf) else type(holder))


@per_class
def _has_indexed_resources(kind: type) -> bool:
    base = next((own for own in _own_bases(kind) if "__getitem__" in vars(own)), None)
    if base is None:
        return False
    scope = Scope(base.__module__, kind)
    try:
        annotation = getattr(vars(base)["__getitem__"], "__annotations__", {}).get("return")
    except NameError:
        return False
    result = annotation and result_class(annotation, scope)
    return isinstance(result, type) and is_resource(result, scope)


def declared_class(kind: type, name: str) -> type | None:
    """The class of an attribute, as the annotations or `__init__` have it."""
    for base in _own_bases(kind):
        annotation = _declared(base, name) or assigned_attributes(base).get(name)
        if annotation:
            return result_class(annotation, Scope.of(base))
    return None


def result_class(annotation: Any, scope: Scope) -> type | None:
    """The one class that an annotation stands for, once it is awaited and is not None."""
    annotation = bare(annotation, scope).annotation
    origin, arguments = typing.get_origin(annotation) or annotation, typing.get_args(annotation)
    if origin in (typing.Union, types.UnionType, abc.Awaitable, abc.Coroutine):
        rest = [own for own in arguments[-1 if origin is abc.Coroutine else 0 :] if own is not types.NoneType]
        return result_class(rest[0], scope) if len(rest) == 1 else None
    if getattr(origin, "_name", None) == "Self":
        return scope.owner
    return origin if isinstance(origin, type) and origin is not inspect.Signature.empty else None


def is_resource(kind: type, scope: Scope) -> bool:
    """Whether it is a class of the SDK with methods, and no model, page or stream."""
    is_stream = any(hasattr(kind, own) for own in ("__iter__", "__aiter__", "__await__"))
    if is_stream or package_of(kind) != scope.package or model_of(kind) or _is_data(kind):
        return False
    names = [name for name, own in _of_class(kind).items() if own == METHOD and name[0] != "_"]
    return any(not name.startswith(("to_", "from_", "as_")) for name in names)


def _own_bases(kind: type) -> list[type]:
    return [own for own in kind.__mro__ if not is_standard(package_of(own)) and package_of(own) != "pydantic"]


def _packages(kind: type) -> set[str] | None:
    """Those of its SDK. None for a container or a class of the half, which may hold anything."""
    bases = _own_bases(kind)
    file = getattr(sys.modules.get(kind.__module__), "__file__", None) or ""
    is_script = "." not in kind.__module__ and not file.endswith("__init__.py") and "-packages" not in file
    return None if is_script or not bases else {package_of(own) for own in bases}


def _is_data(kind: type) -> bool:
    return issubclass(kind, enum.Enum | BaseException) or is_typed_dict(kind)


def _kind_of(value: object, packages: set[str] | None) -> str:
    if isinstance(value, types.ModuleType):
        package = value.__name__.partition(".")[0]
        return OBJECT if not is_standard(package) and package in (packages or [package]) else OTHER
    if inspect.isroutine(value) or isinstance(value, functools.partial):
        return METHOD
    if isinstance(value, type):
        is_own = package_of(value) in (packages or [package_of(value)])
        return OBJECT if is_own and not _is_data(value) and _static(value) else OTHER
    if isinstance(value, types.SimpleNamespace) or (type(value) is dict and packages is None):
        return OBJECT
    if callable(value) and not any(
        name[0] != "_" and own == METHOD for name, own in _of_class(type(value)).items()
    ):
        return METHOD if not is_standard(package_of(type(value))) or hasattr(value, "__wrapped__") else OTHER
    return _kind_of_instance(type(value), packages)


def _kind_of_instance(kind: type, packages: set[str] | None) -> str:
    bases = {package_of(own) for own in _own_bases(kind)}
    return OBJECT if bases & (packages or bases) and not _is_data(kind) else OTHER


@per_class
def _of_class(kind: type) -> dict[str, str]:
    """What its instances have through it."""
    packages = _packages(kind)
    found: dict[str, str] = {}
    for base in reversed(_own_bases(kind)):
        found |= {name: _kind_of_declared(own, packages) for name, own in own_annotations(base).items()}
        for name, own in vars(base).items():
            if name[0] == "_":
                continue
            if _getter(own):
                found[name] = _kind_of_declared(_declared(base, name), packages)
            elif isinstance(own, type):
                found[name] = OBJECT if _has_own_static(own) else OTHER
            elif isinstance(own, types.MemberDescriptorType):
                found.setdefault(name, OBJECT)
            else:
                found[name] = METHOD if hasattr(type(own), "__get__") else _kind_of(own, packages)
    lazy = inspect.getattr_static(kind, "__getattr__", None)
    return dict.fromkeys(_lazy_names(lazy, kind), OBJECT) | found


def _of_instance(holder: object) -> dict[str, str]:
    kind = type(holder)
    found, state = dict(_of_class(kind)), getattr(holder, "__dict__", {})
    if operations_of(holder):
        return {name: own for name, own in found.items() if own == METHOD}
    packages = _packages(kind)
    if lazy := inspect.getattr_static(kind, "__getattr__", None):
        # It may look names up in a table, pass them on to an object that it holds, or list them itself.
        tabled, used = _lazy_names(lazy, holder), getattr(getattr(lazy, "__code__", None), "co_names", ())
        for name in used if "getattr" in used and not tabled else ():
            if name in state and _kind_of_instance(type(state[name]), None) == OBJECT:
                found = _of_instance(state[name]) | found
        if any("__dir__" in vars(base) for base in _own_bases(kind)):
            found = dict.fromkeys(set(dir(holder)) - set(dir(kind)), OBJECT) | found
        found = dict.fromkeys(tabled, OBJECT) | found
    for name, own in state.items():
        if name[:1] != "_":
            found[name] = _kind_of(own, packages)
            if found[name] == OBJECT and _is_dependency(kind, name, type(own)):
                found[name] = OTHER
    return found


def _is_dependency(holder: Any, name: str, kind: type) -> bool:
    """What an object of the SDK is given or sends its requests through is none of its resources."""
    code = getattr(holder.__init__, "__code__", None)
    is_given = code is not None and name in code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]
    return _packages(holder) is not None and (is_given or _TRANSPORT.fullmatch(kind.__name__) is not None)


def _assigned(kind: type) -> dict[str, str]:
    names = {name for base in _own_bases(kind) for name in assigned_attributes(base) if name[0] != "_"}
    classes = {name: declared_class(kind, name) for name in sorted(names)}
    return {
        name: OTHER if not own or _is_dependency(kind, name, own) else _kind_of_instance(own, _packages(kind))
        for name, own in classes.items()
    }


@per_class
def _static(kind: type) -> dict[str, str]:
    """What can be used on the class itself."""
    found = {}
    for base in reversed(_own_bases(kind)):
        for name, own in vars(base).items():
            if name[0] != "_" and _is_static(own):
                found[name] = METHOD
            elif name[0] != "_" and isinstance(own, type) and _has_own_static(own):
                found[name] = OBJECT
    return found


def _is_static(member: object) -> bool:
    """A descriptor of the SDK's own may serve the class too."""
    is_descriptor = hasattr(type(member), "__get__") and not is_standard(package_of(type(member)))
    is_foreign = package_of(type(member)).startswith("pydantic")
    return isinstance(member, staticmethod | classmethod) or (
        is_descriptor and not is_foreign and not _getter(member)
    )


def _has_own_static(kind: type) -> bool:
    return bool(_own_bases(kind)) and any(
        name[0] != "_" and _is_static(own) for name, own in vars(kind).items()
    )


def _of_module(module: types.ModuleType) -> dict[str, str]:
    names, package = vars(module), module.__name__.partition(".")[0]
    lazy = [*_lazy_names(names.get("__getattr__"), None), *names.get("__all__", ())]
    found = dict.fromkeys(lazy, OBJECT)
    for name, own in list(names.items()):
        if name[0] != "_":
            kind = _kind_of(own, {package})
            found[name] = OTHER if kind == METHOD and package_of(own) != package else kind
    return found


def _lazy_names(function: Any, holder: object) -> list[str]:
    """The keys of the tables that a `__getattr__` looks into."""
    found: list[str] = []
    for name in getattr(getattr(function, "__code__", None), "co_names", ()):
        table = function.__globals__.get(name) or inspect.getattr_static(holder, name, None)
        if isinstance(table, dict | set | frozenset | list | tuple) and not name.startswith("__"):
            found += sorted(own for own in table if isinstance(own, str) and own.isidentifier())
    return found


def _getter(member: object) -> Any:
    """The function of a property, cached or not."""
    if "property" not in type(member).__name__.lower() and not isinstance(member, property):
        return None
    held = [getattr(member, "fget", None), *getattr(member, "__dict__", {}).values()]
    return next((own for own in held if callable(own)), None)


def _declared(kind: type, name: str) -> Any:
    getter = _getter(vars(kind).get(name))
    try:
        return (
            getattr(getter, "__annotations__", {}).get("return")
            if getter
            else own_annotations(kind).get(name)
        )
    except NameError:
        return None


def _kind_of_declared(annotation: Any, packages: set[str] | None) -> str:
    """An annotation that is text is not evaluated, since that would import every lazy resource."""
    if isinstance(annotation, str):
        first = annotation.strip("'\"")
        package = first.partition(".")[0] if re.match(r"[a-z]\w*\.", first) else ""
        is_foreign = package in sys.modules and package not in (packages or [package])
        return OTHER if is_foreign or _DATA.match(first) else OBJECT
    kind = typing.get_origin(annotation) or annotation
    is_class = isinstance(kind, type) and kind not in (types.UnionType, Any)
    return _kind_of_instance(kind, packages) if is_class else OBJECT
