"""Tells a bug in the half from an error of its SDK, by where it was raised."""

import functools
import inspect
import opcode
import os
import re
import traceback
from collections.abc import Callable
from types import CodeType

_MISTAKES = (NameError, AttributeError, TypeError, LookupError, ImportError, AssertionError)
_WRONG_CALL = re.compile(r"\(\) (got an unexpected|got multiple|got some|missing \d+ required|takes )")
_PACKAGE = os.path.join(os.path.dirname(__file__), "")
_STANDARD_LIBRARY = os.path.join(os.path.dirname(inspect.__file__), "")


def is_halfs_own_bug(error: BaseException, half_file: str, handler: Callable[..., object]) -> bool:
    """Whether this is a programming error, raised in the half's file or in its handler's."""
    # By exact type: an SDK's own error classes may derive from these.
    if not isinstance(error, _MISTAKES) or type(error).__module__ != "builtins":
        return False
    codes = [code for code in _codes_of(error) if not code.co_filename.startswith(_PACKAGE)]
    own_files = {half_file, _defining_file(handler)}
    while codes and codes[-1].co_filename not in own_files and _only_passes_on(codes[-1], error):
        codes.pop()
    # With no frame left, the handler itself could not be called.
    return not codes or codes[-1].co_filename in own_files


def _codes_of(error: BaseException) -> list[CodeType]:
    """Outermost first. Below a failed `import` there are only hooks, such as pact-python installs."""
    codes, importer, entry = [], None, error.__traceback__
    while entry:
        codes.append(code := entry.tb_frame.f_code)
        if isinstance(error, ImportError) and code.co_code[entry.tb_lasti] == opcode.opmap["IMPORT_NAME"]:
            importer = len(codes)
        entry = entry.tb_next
    return codes[:importer]


def _defining_file(handler: Callable[..., object]) -> str | None:
    function = inspect.unwrap(handler)
    if isinstance(function, functools.partial):
        return _defining_file(function.func)
    code = getattr(function, "__code__", None) or getattr(type(function).__call__, "__code__", None)
    return code.co_filename if code else None


def _only_passes_on(code: CodeType, error: BaseException) -> bool:
    """Whether this frame, of the SDK or the standard library, merely reported its caller's slip."""
    if _is_standard_library(code.co_filename):
        return True
    if isinstance(error, AttributeError):
        return code.co_name in ("__getattr__", "__getattribute__")
    if isinstance(error, LookupError):
        return code.co_name == "__getitem__"
    is_wrapper = bool(code.co_flags & inspect.CO_VARKEYWORDS)
    return is_wrapper and isinstance(error, TypeError) and bool(_WRONG_CALL.search(str(error)))


def _is_standard_library(file: str) -> bool:
    return file.startswith(("<frozen ", _STANDARD_LIBRARY)) and "-packages" not in file


def message_of(error: BaseException) -> str:
    return "".join(traceback.format_exception_only(error)).strip()


def stack_of(error: BaseException) -> str:
    """The traceback without this package's frames."""
    entries = traceback.format_exception(error)
    return "".join(entry for entry in entries if not entry.lstrip().startswith(f'File "{_PACKAGE}')).rstrip()
