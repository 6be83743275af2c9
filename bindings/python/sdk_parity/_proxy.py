"""While any operation runs, clients ignore the environment's proxy, which is a host like any other."""

import os
import threading


class _NoProxy:
    """It may be entered by many at once. Only the first changes the environment, which is slow."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._holders = 0
        self._users_own: str | None = None

    def __enter__(self) -> None:
        with self._lock:
            if not self._holders:
                self._users_own = os.environ.get("no_proxy")
                os.environ["no_proxy"] = "*"
            self._holders += 1

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._holders -= 1
            if not self._holders and self._users_own is None:
                os.environ.pop("no_proxy", None)
            elif not self._holders:
                os.environ["no_proxy"] = str(self._users_own)


no_proxy = _NoProxy()
