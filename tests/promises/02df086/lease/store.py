"""A lease store. It keeps only what is on its disk, and writes each command with its effect at once."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime, timedelta, timezone


class Refusal(Exception):
    """Its message is a code."""


@dataclass
class Entry:
    tenant: str
    resource: str
    ttl_ms: int
    id: str
    expires_at: datetime
    is_released: bool = False

    def is_live(self) -> bool:
        return not self.is_released and datetime.now(timezone.utc) < self.expires_at


@dataclass
class LeaseStore:
    disk: dict[str, Entry]
    """By the command that made it."""
    new_id: Callable[[], str]
    allows: Callable[[str, str], bool]
    written: Callable[[], None]
    """Called between a write and its acknowledgement."""

    def acquire(self, tenant: str, command: str, resource: str, ttl_ms: int) -> dict[str, object]:
        entry = self.disk.get(command)
        if entry and entry.tenant != tenant:
            raise Refusal("other_tenant")
        if entry and (entry.resource, entry.ttl_ms) != (resource, ttl_ms):
            raise Refusal("changed_command")
        if not entry:
            if not self.allows(tenant, resource):
                raise Refusal("denied")
            if any(each.resource == resource and each.is_live() for each in self.disk.values()):
                raise Refusal("held")
            expires_at = datetime.now(timezone.utc) + timedelta(milliseconds=ttl_ms)
            entry = self.disk[command] = Entry(tenant, resource, ttl_ms, self.new_id(), expires_at)
            self.written()
        return {"id": entry.id, "expires_at": entry.expires_at}

    def release(self, tenant: str, lease: str) -> None:
        entry = next((each for each in self.disk.values() if each.id == lease), None)
        if not entry:
            raise Refusal("unknown")
        if entry.tenant != tenant:
            raise Refusal("other_tenant")
        if not entry.is_live():
            raise Refusal("expired")
        entry.is_released = True
