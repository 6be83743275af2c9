"""Turns the parts of a job that JSON cannot hold into bytes and files."""

import binascii
import io
from typing import Any


class File(io.BytesIO):
    """What a handler gets for `$$file`: an open binary file with a `name` and a `content_type`."""

    def __init__(self, content: bytes, name: str, content_type: str | None = None) -> None:
        super().__init__(content)
        self.name = name
        self.content_type = content_type


def revive_attachments(job: dict[str, Any]) -> None:
    for attachment in job.get("attachments", ()):
        holder: Any = None
        key: str | int = ""
        value: Any = job
        for step in attachment["at"].split("/")[1:]:
            key = int(step) if isinstance(value, list) else step.replace("~1", "/").replace("~0", "~")
            holder, value = value, value[key]
        if attachment["kind"] == "file":
            holder[key] = File(binascii.a2b_base64(value["base64"]), value["name"], value.get("content_type"))
        else:
            holder[key] = binascii.a2b_base64(value)
