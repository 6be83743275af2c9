"""The registry of patches. Every change that this package makes to another module is made and undone here."""

import contextlib
import functools
import gc
import importlib.util
import sys
import threading
from collections.abc import Callable, Iterable, Mapping
from importlib.machinery import ModuleSpec
from types import BuiltinFunctionType, CellType, FunctionType, ModuleType
from typing import Any

Hook = Callable[..., Any]
"""It gets the original function, and then the arguments of the call."""
Hooks = Mapping[str, Hook]
"""By the place that each patches: `module:function` or `module:Class.method`."""

_IMMUTABLE_TYPE = 1 << 8
_lock = threading.RLock()


class Patches:
    """A group of patches. It imports nothing: a module is patched once something else has imported it."""

    def __init__(self, hooks: Hooks) -> None:
        self.hooks = hooks
        self._modules = {place: place.partition(":")[0] for place in hooks}
        self._newest: dict[str, _Patch] = {}
        self._made: list[_Patch] = []
        self._importing: set[str] = set()

    def apply(self) -> None:
        """Also makes those again that another library has covered or removed since the last call."""
        with _lock:
            if self not in sys.meta_path:
                sys.meta_path.insert(0, self)
            for place, module in self._modules.items():
                older = self._newest.get(place)
                if module not in sys.modules or (older and older.is_on_top()):
                    continue
                if found := _find(place):
                    self._made.append(patch := _Patch(*found, self.hooks[place]))
                    self._newest[place] = patch
                    if older:
                        older.is_newest = False

    def undo(self) -> None:
        with _lock:
            with contextlib.suppress(ValueError):
                sys.meta_path.remove(self)
            self._newest.clear()
            while self._made:
                self._made.pop().undo()

    def find_spec(self, name: str, path: object, target: object = None) -> ModuleSpec | None:
        """Python calls this for each import."""
        if name in self._importing or name not in self._modules.values():
            return None
        self._importing.add(name)
        try:
            spec = importlib.util.find_spec(name)
        finally:
            self._importing.discard(name)
        if spec and spec.loader:
            spec.loader = _PatchingLoader(spec.loader, self)  # type: ignore[assignment]
        return spec


class _PatchingLoader:
    def __init__(self, loader: Any, patches: Patches) -> None:
        self._loader = loader
        self._patches = patches

    def exec_module(self, module: Any) -> None:
        module.__loader__ = module.__spec__.loader = self._loader
        self._loader.exec_module(module)
        with _lock:
            if self._patches in sys.meta_path:
                self._patches.apply()

    def __getattr__(self, name: str) -> Any:
        return getattr(self._loader, name)


def original_class(module: str, name: str) -> Any:
    """What the module defined under this name, also if a library has put a subclass in its place."""
    found = getattr(sys.modules[module], name, None)
    return next((each for each in getattr(found, "__mro__", ()) if each.__module__ == module), found)


def _find(place: str) -> tuple[Any, str] | None:
    """None where this version or platform has no such function."""
    module, _, path = place.partition(":")
    class_name, _, name = path.rpartition(".")
    owner = original_class(module, class_name) if class_name else sys.modules[module]
    return (owner, name) if hasattr(owner, name) else None


class _Patch:
    def __init__(self, owner: Any, name: str, hook: Hook) -> None:
        self.is_newest = True
        self._owner, self._name, self._before = owner, name, vars(owner).get(name)
        is_class_method = type(self._before) is type(vars(dict)["fromkeys"])
        original: Any = self._before if is_class_method else getattr(owner, name)

        @functools.wraps(original)
        def hooked(*args: Any, **kwargs: Any) -> Any:
            # One that lies under another library's patch stays there, and must not act a second time.
            if self.is_newest or self.is_on_top():
                return hook(original, *args, **kwargs)
            return original(*args, **kwargs)

        self._hooked: object = classmethod(hooked) if is_class_method else hooked
        _set(owner, name, self._hooked)

    def is_on_top(self) -> bool:
        return vars(self._owner).get(self._name) is self._hooked

    def undo(self) -> None:
        self.is_newest = False
        if self.is_on_top() and self._before is None:
            delattr(self._owner, self._name)
        elif self.is_on_top():
            _set(self._owner, self._name, self._before)


def _set(owner: Any, name: str, value: object) -> None:
    if not (isinstance(owner, type) and owner.__flags__ & _IMMUTABLE_TYPE):
        return setattr(owner, name, value)
    # A class that is written in C. A subclass in its place would change the type of every value.
    import ctypes

    (members,) = gc.get_referents(vars(owner))
    members[name] = value
    ctypes.pythonapi.PyType_Modified(ctypes.py_object(owner))


class _HookedBuiltin:
    """Not a function, which would become a method where a class holds it."""

    __slots__ = ("_hook", "_real")

    def __init__(self, real: Callable[..., Any], hook: Hook) -> None:
        self._real = real
        self._hook = hook

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return self._hook(self._real, *args, **kwargs)

    def __getattr__(self, name: str) -> Any:
        return getattr(object.__getattribute__(self, "_real"), name)


class ReferencePatches:
    """Patches of built-in functions, wherever something has kept one, as `from time import time` does.

    The search reads the whole heap, so it is repeated only when a patch has been lost. With `modules_only`
    it reads the globals of modules alone, which is fast.
    """

    def __init__(self, hooks: Hooks, modules_only: bool = False) -> None:
        self.hooks = hooks
        self._replace = _replace_in_modules if modules_only else _replace_everywhere
        self._modules_only = modules_only
        self._hooked: list[_HookedBuiltin] = []
        self._places: list[tuple[dict[str, Any], str, object]] = []

    def apply(self) -> None:
        with _lock:
            if self._places and all(names.get(name) is new for names, name, new in self._places):
                return
            hooks = {}
            for place, hook in self.hooks.items():
                if found := _find(place):
                    hooks[id(found[0]), found[1]] = (found[0], hook)
            hooked = [_HookedBuiltin(real, hook) for real, hook in self._builtins(hooks)]
            if not hooked:
                return
            self._hooked += hooked
            self._places = self._replace([(each._real, each) for each in hooked])
            # While another library's fakes stand in for them, the references to the real ones are hidden.
            if any(type(getattr(owner, name)) is FunctionType for (_, name), (owner, _) in hooks.items()):
                self._places = []

    def undo(self) -> None:
        with _lock:
            if self._hooked:
                self._replace([(each, each._real) for each in self._hooked])
            self._hooked, self._places = [], []

    def _builtins(self, hooks: dict[tuple[int, str], tuple[Any, Hook]]) -> list[tuple[Any, Hook]]:
        if self._modules_only:
            found = [(getattr(owner, name), hook) for (_, name), (owner, hook) in hooks.items()]
            return [(real, hook) for real, hook in found if type(real) is not _HookedBuiltin]
        # Each `datetime.now` that something has kept is an object of its own.
        owners = {id(owner): owner for owner, _ in hooks.values()}.values()
        builtins = [each for each in gc.get_referrers(*owners) if type(each) is BuiltinFunctionType]
        keyed = [(each, (id(each.__self__), each.__name__)) for each in builtins]
        return [(each, hooks[key][1]) for each, key in keyed if key in hooks]


_Pairs = list[tuple[object, object]]
_Places = list[tuple[dict[str, Any], str, object]]


def _replace_in_modules(pairs: _Pairs) -> _Places:
    modules = [each for each in list(sys.modules.values()) if issubclass(type(each), ModuleType)]
    return _replace_in(map(_attributes, modules), {id(old): new for old, new in pairs})


def _replace_everywhere(pairs: _Pairs) -> _Places:
    new_by_id = {id(old): new for old, new in pairs}
    holders = gc.get_referrers(*(old for old, _ in pairs))
    dicts = [each if type(each) is dict else _attributes(each) for each in holders]
    # A function's defaults are in a tuple, and a class has to be told of a change to its dict.
    parts = [each for each in holders if type(each) is tuple or (type(each) is dict and "__module__" in each)]
    for holder in holders + gc.get_referrers(*parts):
        if type(holder) is CellType and id(holder.cell_contents) in new_by_id:
            holder.cell_contents = new_by_id[id(holder.cell_contents)]
        elif type(holder) is FunctionType and holder.__defaults__:
            holder.__defaults__ = tuple(new_by_id.get(id(value), value) for value in holder.__defaults__)
        elif issubclass(type(holder), type):
            for name, value in list(vars(holder).items()):
                if id(value) in new_by_id:
                    type.__setattr__(holder, name, new_by_id[id(value)])
    return _replace_in(dicts, new_by_id)


def _replace_in(dicts: Iterable[dict[str, Any]], new_by_id: dict[int, object]) -> _Places:
    places = [
        (names, name, new_by_id[id(value)])
        for names in dicts
        for name, value in list(names.items())
        if id(value) in new_by_id
    ]
    for names, name, new in places:
        names[name] = new
    return places


def _attributes(holder: object) -> dict[str, Any]:
    """Not `vars`, which would load a lazy module."""
    try:
        names = object.__getattribute__(holder, "__dict__")
    except (AttributeError, TypeError):
        return {}
    return names if type(names) is dict else {}
