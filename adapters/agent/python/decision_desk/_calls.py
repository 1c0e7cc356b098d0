"""Asks about a call, waits while it is held, and reports its outcome."""

import logging
import math
import time
import uuid
from collections.abc import Callable, Mapping
from typing import Any, Literal, TypedDict
from urllib.parse import quote

from ._answer import Answer, read_answer
from ._arguments import as_object, snapshot
from ._connection import PATIENCE, Connection, DeskError, Outage, deadline_of
from ._waiting import BETWEEN_POLLS, LONGEST_POLL, Stop

_log = logging.getLogger("decision_desk")
_TRIES = 3
# How long after the end of the wait the last response may arrive.
_OVERTIME = 5.0


class CallOptions(TypedDict, total=False):
    account: str | None
    risk: Literal["read", "write", "destructive"] | None
    workspace: dict[str, str] | None
    session: str | None
    approval_context: str | Callable[[dict[str, Any]], str | None] | None
    requester: str | None
    expires_at: str | None
    again: bool
    accepts_edits: bool
    wait: float | str | None
    on_pending: Callable[[Answer], object] | None


def check_options(options: CallOptions) -> None:
    if unknown := options.keys() - CallOptions.__annotations__.keys():
        known = ", ".join(CallOptions.__annotations__)
        raise TypeError(f"{min(unknown)!r} is no option. There are: {known}.")


class Asking:
    """One call. Its requests share an idempotency key, so each is safe to retry."""

    def __init__(
        self,
        connection: Connection,
        connector: str,
        action: str,
        args: Mapping[str, Any] | None,
        options: CallOptions,
    ) -> None:
        check_options(options)
        copy = as_object(args)
        context = options.get("approval_context")
        if callable(context):
            context = context(snapshot(copy))
        self._connection = connection
        self._deadline = deadline_of(options.get("wait"))
        self._on_pending = options.get("on_pending")
        self._key = str(uuid.uuid4())
        self._body: dict[str, object] = {
            **options,
            "connector": connector,
            "action": action,
            "args": copy,
            "session": (options.get("session") or "")[:200] or None,
            "approval_context": (context or "")[:2000] or None,
            "wait": None,
            "on_pending": None,
        }

    def answer(self, stop: Stop) -> Answer:
        """Waits while the call is held, and raises on anything but a clear answer."""
        # This request is never aborted: its response names the hold to withdraw.
        try:
            answer = self._post()
        except Outage as outage:
            if not isinstance(outage.__cause__, ConnectionResetError | BrokenPipeError):
                raise
            answer = self._post()
        if answer.status != "pending_approval":
            return answer
        try:
            if self._on_pending:
                self._on_pending(answer)
            return self._decision(answer, stop)
        except (KeyboardInterrupt, SystemExit):
            self.discard(answer)
            raise

    def discard(self, answer: Answer) -> None:
        """After the caller has left, cancels the hold or reports that nothing ran."""
        if answer.may_run:
            detail = "The caller stopped waiting, so the call did not run."
            report_outcome(self._connection, answer, detail)
        elif answer.status == "pending_approval" and answer.execution_id:
            try:
                tell(self._connection, answer.execution_id, "cancel", {})
            except DeskError as error:
                _log.warning("%s was not cancelled. %s", answer.execution_id, error)

    def _left(self) -> float:
        return max(self._deadline - time.monotonic(), 0)

    def _post(self, hold: str | None = None, stop: Stop | None = None) -> Answer:
        poll = min(self._left(), LONGEST_POLL) if hold else 0
        code, body = self._connection.send(
            "POST",
            f"/v1/calls?wait={math.ceil(poll)}",
            {**self._body, "execution_id": hold},
            key=self._key,
            timeout=min(poll + PATIENCE, self._left() + _OVERTIME),
            stop=stop,
        )
        return read_answer(self._connection, code, body, hold)

    def _decision(self, pending: Answer, stop: Stop) -> Answer:
        outage = None
        while self._left() > 0 and not stop.is_set():
            try:
                answer = self._post(pending.execution_id, stop)
                if answer.status != "pending_approval":
                    return answer
                outage = None
            except Outage as error:
                # The hold survives a restart of the desk, so keep waiting.
                outage = error
            stop.wait(min(BETWEEN_POLLS, self._left()))
        if outage is None or stop.is_set():
            return pending
        advice = f"The call is held as {pending.execution_id}: repeat it later."
        raise DeskError("unavailable", f"{outage} {advice}") from outage


def tell(
    connection: Connection, hold: str, what: str, body: Mapping[str, object]
) -> None:
    path = f"/v1/calls/{quote(hold, safe='')}/{what}"
    for tried in range(1, _TRIES + 1):
        try:
            connection.send("POST", path, body, timeout=3)
            return
        except Outage:
            if tried == _TRIES:
                raise
            time.sleep(tried / 2)


def send_outcome(
    connection: Connection, hold: str, ok: bool, detail: str | None
) -> None:
    body = {"ok": ok, "detail": (detail or "")[:2000] or None}
    tell(connection, hold, "outcome", body)


def report_outcome(connection: Connection, answer: Answer, failure: str | None) -> None:
    """Reports an outcome. Never raises, or a call that ran would look failed."""
    if not answer.execution_id:
        return
    try:
        send_outcome(connection, answer.execution_id, failure is None, failure)
    except DeskError as error:
        hold = answer.execution_id
        _log.warning("The outcome of %s was not recorded. %s", hold, error)
