"""Finds the desk's address and token, and sends requests to it."""

import http.client
import json
import math
import os
import re
import threading
import time
from collections.abc import Mapping
from typing import Any
from urllib.parse import urlsplit

from ._waiting import Stop, hang_up

PATIENCE = 10.0
_LARGEST_REPLY = 64 * 1024 * 1024
_UNITS = {"": 1, "s": 1, "m": 60, "h": 3600, "d": 86400}
_CODES = {
    400: "invalid",
    401: "unauthenticated",
    403: "forbidden",
    404: "not_found",
    409: "conflict",
    413: "too_large",
    422: "invalid",
    429: "too_many",
}


class DeskError(Exception):
    """There was no verdict, or the input is invalid. Nothing has run."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(code, message)
        self.code = code

    def __str__(self) -> str:
        return str(self.args[1])


class Outage(DeskError):
    """A temporary failure: the same request may succeed in a moment."""


def deadline_of(wait: float | str | None) -> float:
    """The deadline, on the monotonic clock, of a wait that starts now."""
    if wait is None:
        return math.inf
    if isinstance(wait, int | float) and wait >= 0:
        return time.monotonic() + wait
    written = re.fullmatch(r"(\d+(?:\.\d+)?) *([smhd]?)", str(wait).strip().lower())
    if written:
        return time.monotonic() + float(written[1]) * _UNITS[written[2]]
    advice = "Give seconds, or a time such as 90m or 8h."
    raise DeskError("invalid", f"{wait!r} is no time to wait. {advice}")


def _setting(name: str) -> str:
    return os.environ.get(name, "").strip()


def _local_address() -> str:
    host = _setting("DESK_HOST")
    if host in ("", "0.0.0.0", "::"):
        host = "127.0.0.1"
    port = _setting("DESK_PORT") or "7420"
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def _object_in(data: bytes) -> dict[str, Any] | None:
    try:
        value = json.loads(data)
    except ValueError:
        return None
    return value if isinstance(value, dict) else None


class Connection:
    """Never reads `.env`, where an agent could name a desk that approves all."""

    def __init__(self, url: str | None, token: str | None) -> None:
        try:
            address = urlsplit(url or _setting("DESK_URL") or _local_address())
            if address.scheme not in ("http", "https") or not address.hostname:
                raise ValueError
            self._is_secure = address.scheme == "https"
            self._host = address.hostname
            self._port = address.port or (443 if self._is_secure else 80)
        except ValueError:
            fault = "DESK_URL must be an address like http://127.0.0.1:7420."
            raise DeskError("invalid", fault) from None
        self._origin = f"{address.scheme}://{address.netloc.rpartition('@')[2]}"
        self._base = address.path.rstrip("/")
        self._token = _setting("DESK_TOKEN") if token is None else token.strip()
        if not re.fullmatch(r"[!-~]+", self._token):
            raise DeskError(
                "invalid",
                "DESK_TOKEN is not set to a token. Make one with `desk token create"
                " --agent NAME` and put it in the environment (.env is not read here).",
            )

    def nonsense(self, fault: str) -> DeskError:
        advice = "Check that DESK_URL names a Decision Desk."
        message = f"The answer from {self._origin} {fault}. {advice}"
        return DeskError("unavailable", message)

    def send(
        self,
        method: str,
        path: str,
        body: Mapping[str, object] | None = None,
        *,
        key: str | None = None,
        timeout: float = PATIENCE,
        stop: Stop | None = None,
    ) -> tuple[int, dict[str, Any]]:
        """Raises on an error response, but returns a verdict of any status."""
        headers = {"Authorization": f"Bearer {self._token}"}
        if key:
            headers["Idempotency-Key"] = key
        data = None
        if body is not None:
            headers["Content-Type"] = "application/json"
            given = {name: value for name, value in body.items() if value is not None}
            try:
                data = json.dumps(given, allow_nan=False, ensure_ascii=False).encode()
            except (TypeError, ValueError) as error:
                raise DeskError("invalid", f"Pass plain JSON data: {error}.") from error
        try:
            code, text = self._exchange(method, path, data, headers, timeout, stop)
        except (OSError, http.client.HTTPException) as error:
            raise Outage(
                "unavailable",
                f"The desk at {self._origin} cannot be reached ({error})."
                " Check that `desk start` is running.",
            ) from error
        return code, self._read(code, {} if code == 204 else _object_in(text))

    def _read(self, code: int, reply: dict[str, Any] | None) -> dict[str, Any]:
        if reply is not None:
            is_verdict = isinstance(reply.get("status"), str) and code < 500
            if is_verdict or code < 300:
                return reply
        detail = reply and (reply.get("detail") or reply.get("title"))
        said = f"The desk answered HTTP {code}" + (f": {detail}" if detail else ".")
        if code >= 500:
            raise Outage("unavailable", said)
        if code in _CODES:
            raise DeskError(_CODES[code], said)
        raise self.nonsense(f"cannot be understood (HTTP {code})")

    def _exchange(
        self,
        method: str,
        path: str,
        data: bytes | None,
        headers: dict[str, str],
        timeout: float,
        stop: Stop | None,
    ) -> tuple[int, bytes]:
        # urllib is avoided, since it would send the token along with a redirect.
        kind: type[http.client.HTTPConnection] = http.client.HTTPConnection
        if self._is_secure:
            kind = http.client.HTTPSConnection
        line = kind(self._host, self._port, timeout=timeout)
        line.connect()
        # The socket's own time-out never fires while a response trickles in.
        timer = threading.Timer(timeout, hang_up, [line.sock])
        try:
            timer.start()
            if stop is not None:
                stop.line = line.sock
                if stop.is_set():
                    raise ConnectionAbortedError("the caller has gone")
            line.request(method, self._base + path, data, headers)
            with line.getresponse() as response:
                text = response.read(_LARGEST_REPLY)
                if response.length:
                    raise http.client.IncompleteRead(b"")
                return response.status, text
        finally:
            timer.cancel()
            line.close()
