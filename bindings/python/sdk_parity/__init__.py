"""One fixtures file judges the SDKs of every language. This package is the Python side."""

try:
    from ._native import ParityError
except ImportError as error:
    raise ImportError(
        f"sdk-parity cannot load its native module: {error}\n"
        "  help: reinstall it for this Python with `pip install --force-reinstall sdk-parity`. "
        "Where no wheel fits, pip builds one, which needs Rust."
    ) from error

from ._attachments import File
from ._context import Context, FakeError
from ._half import Half
from ._snake_keys import snake_keys
from ._verify import OperationReport, ParityFailure, Report, verify

__all__ = [
    "Context",
    "FakeError",
    "File",
    "Half",
    "OperationReport",
    "ParityError",
    "ParityFailure",
    "Report",
    "snake_keys",
    "verify",
]
