"""An exception as data: its class, its message and its frames."""

import inspect
import opcode
import os
import traceback

_PACKAGE = os.path.join(os.path.dirname(os.path.dirname(__file__)), "")
_STANDARD_LIBRARY = os.path.join(os.path.dirname(inspect.__file__), "")


def observed_exception(error: BaseException) -> dict[str, object]:
    """In the form that the driver reads."""
    kind = type(error)
    return {
        "language": "python",
        "class": kind.__name__ if kind.__module__ == "builtins" else f"{kind.__module__}.{kind.__name__}",
        "message": str(error),
        "stack": stack_of(error),
        "frames": _frames_of(error)[::-1],
    }


def _frames_of(error: BaseException) -> list[dict[str, object]]:
    """Outermost first. Below a failed `import` there are only hooks, such as pact-python installs."""
    frames: list[dict[str, object]] = []
    importer, entry = None, error.__traceback__
    while entry:
        code = entry.tb_frame.f_code
        if not code.co_filename.startswith(_PACKAGE):
            frames.append(
                {
                    "file": code.co_filename,
                    "line": entry.tb_lineno or 0,
                    "function": code.co_name,
                    # Generated code, such as a dataclass's `__init__`, has no file either.
                    "is_runtime": is_standard_library(code.co_filename) or code.co_filename.startswith("<"),
                    "is_wrapper": bool(code.co_flags & inspect.CO_VARKEYWORDS),
                }
            )
        if isinstance(error, ImportError) and code.co_code[entry.tb_lasti] == opcode.opmap["IMPORT_NAME"]:
            importer = len(frames)
        entry = entry.tb_next
    return frames[:importer]


def is_standard_library(file: str) -> bool:
    return file.startswith(_STANDARD_LIBRARY) and "-packages" not in file


def message_of(error: BaseException) -> str:
    return "".join(traceback.format_exception_only(error)).strip()


def stack_of(error: BaseException) -> str:
    """The traceback without this package's frames."""
    entries = traceback.format_exception(error)
    return "".join(entry for entry in entries if not entry.lstrip().startswith(f'File "{_PACKAGE}')).rstrip()
