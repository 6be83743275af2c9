"""Makes the values that Rust asks for."""

from __future__ import annotations

import binascii
import datetime
import decimal
import io
import pathlib
import re
import tempfile
import threading
import typing
import uuid
from collections.abc import Callable
from typing import Any

from .._attachments import File
from .._runtime.plain import Writer
from .ids import subject_of
from .models import Model, model_of
from .types import Generic
from .wire import open_argument

OMITTED = object()


class _BinaryFile(File, typing.BinaryIO):
    """Passes a check for `IO[bytes]` at run time, which no file of the standard library does."""

    name = ""
    """In place of the base class's property, which cannot be set."""


class Builder:
    """For one operation."""

    def __init__(self, signal: Callable[[], threading.Event]) -> None:
        self._signal = signal
        self._folders: list[tempfile.TemporaryDirectory[str]] = []
        self.read_back: list[str] = []
        """What each model that is to be checked holds, as JSON text."""

    def close(self) -> None:
        for folder in self._folders:
            folder.cleanup()

    def make(self, argument: Any) -> Any:
        if argument == "omitted":
            return OMITTED
        ((form, body),) = argument.items()
        match form:
            case "plain":
                return body
            case "list" | "set" | "tuple":
                return {"list": list, "set": set, "tuple": tuple}[form](map(self.make, body))
            case "object":
                return self.make_each(body)
            case "native":
                return self._native(body["type"]["kind"], body["type"]["class"], body["value"])
            case "member":
                return subject_of(body["id"])[body["name"]]
        subject = subject_of(body["id"])
        kind = subject.kind if isinstance(subject, Generic) else subject
        model = model_of(kind) or Model(kind)
        if form == "wrapper":
            built = model.wrap(self.make(body["value"]))
        else:
            built = model.build(self.make_each(body["fields"]), self.make_each(body["extra"]))
        if body["read_back"]:
            self.read_back.append(Writer(open_model=open_argument).write(built).text())
        return built

    def make_each(self, arguments: dict[str, Any]) -> dict[str, Any]:
        return {name: self.make(own) for name, own in arguments.items()}

    def _native(self, kind: str, name: str, value: Any) -> object:
        match kind:
            case "date":
                return datetime.date.fromisoformat(value)
            case "date_time":
                return datetime.datetime.fromisoformat(_for_python(value))
            case "time":
                return datetime.time.fromisoformat(_for_python(value))
            case "uuid":
                return uuid.UUID(value)
            case "decimal":
                return decimal.Decimal(value)
            case "big_integer":
                return int(value)
            case "url":
                return subject_of(name)(value)
            case "signal":
                return self._signal()
        content = binascii.a2b_base64(value["base64"])
        file_name = value.get("name") or "file"
        if kind == "bytes":
            return bytearray(content) if name == "bytearray" else content
        if kind == "path":
            self._folders.append(tempfile.TemporaryDirectory(prefix="parity-"))
            if pathlib.Path(file_name).name != file_name:
                raise ValueError(f"a file on disk cannot have the name {file_name!r}")
            path = pathlib.Path(self._folders[-1].name, file_name)
            path.write_bytes(content)
            return path
        if kind == "stream" and (name == "TextIO" or "name" not in value):
            return io.StringIO(content.decode()) if name == "TextIO" else io.BytesIO(content)
        file = _BinaryFile(content, file_name, value.get("content_type"))
        return io.BufferedReader(file) if name == "BufferedReader" else file


def _for_python(time: str) -> str:
    """Python 3.10 reads no `Z`, and only three or six digits of a second."""
    return re.sub(r"\.(\d+)", lambda own: f".{own[1]:0<6.6}", time.upper().replace("Z", "+00:00"))
