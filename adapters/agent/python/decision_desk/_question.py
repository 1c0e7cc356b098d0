"""A question to a person, and the wait for their answer."""

import time
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, TypedDict
from urllib.parse import quote

from ._connection import PATIENCE, Connection, DeskError, Outage, deadline_of
from ._waiting import BETWEEN_POLLS, LONGEST_POLL, Stop

Finding = dict[str, Any]
QuestionStatus = Literal["answered", "timed_out", "dropped", "deferred", "withdrawn"]

_DECIDED: dict[str, QuestionStatus] = {
    "resolved": "answered",
    "dropped": "dropped",
    "deferred": "deferred",
}


class QuestionOptions(TypedDict, total=False):
    options: Sequence[str] | None
    detail: str | None
    key: str | None
    url: str | None
    severity: str | None
    kind: str | None
    for_: str | Sequence[str] | None
    source: str | None
    workspace: dict[str, str] | None
    wait: float | str | None


@dataclass(frozen=True)
class QuestionResult:
    """Only `answered` has an `answer`: the chosen option, or the person's own words."""

    status: QuestionStatus
    answer: str | None
    choice: str | None
    note: str | None
    decided_by: str | None
    id: str
    source: str
    message: str


def findings_path(source: str) -> str:
    return f"/v1/sources/{quote(source, safe='')}/findings"


def pass_on_warning(reply: Mapping[str, Any]) -> None:
    if warning := reply.get("warning"):
        warnings.warn(str(warning), stacklevel=3)


def _status_of(finding: Finding) -> QuestionStatus:
    undecided: QuestionStatus = "withdrawn" if finding.get("withdrawn") else "timed_out"
    return _DECIDED.get(finding["status"], undecided)


def _message_of(finding: Finding, choice: str | None) -> str:
    by = finding.get("decided_by")
    why = f": {finding['note']}" if finding.get("note") else "."
    match _status_of(finding):
        case "answered":
            return f'{by} chose "{choice}"{why}' if choice else f"{by} answered{why}"
        case "dropped":
            return f"No answer: {by} dropped the question{why}"
        case "deferred":
            until = finding.get("deferred_until") or "later"
            return f"No answer: {by} put the question off until {until}{why}"
        case "withdrawn":
            return (
                "No answer: its source has taken the question off the desk,"
                " or asked it in other words."
            )
        case "timed_out":
            return (
                "Timed out: nobody has answered yet."
                f" The question stays on the desk as {finding['id']}."
            )


def _result_of(finding: Finding, source: str, asked: Sequence[str]) -> QuestionResult:
    # The desk trims and masks options, so return the choice as the caller wrote it.
    as_asked = dict(zip(finding.get("options") or (), asked, strict=False))
    choice = as_asked.get(finding.get("choice"), finding.get("choice"))
    status, note = _status_of(finding), finding.get("note")
    return QuestionResult(
        status=status,
        answer=(choice or note) if status == "answered" else None,
        choice=choice,
        note=note,
        decided_by=finding.get("decided_by"),
        id=finding["id"],
        source=source,
        message=_message_of(finding, choice),
    )


def _finding_in(connection: Connection, reply: tuple[int, Finding]) -> Finding:
    _, body = reply
    if not all(isinstance(body.get(field), str) for field in ("id", "status")):
        raise connection.nonsense("is not a finding")
    pass_on_warning(body)
    return body


def _own_source(connection: Connection) -> str:
    source = connection.send("GET", "/v1/sources")[1].get("questions")
    if not isinstance(source, str):
        raise connection.nonsense("names no source for questions")
    return source


def _await_answer(
    connection: Connection, source: str, finding: Finding, deadline: float, stop: Stop
) -> Finding:
    path = f"{findings_path(source)}/{quote(finding['id'], safe='')}"
    outage = None
    while _status_of(finding) == "timed_out" and not stop.is_set():
        poll = min(deadline - time.monotonic(), LONGEST_POLL)
        if poll <= 0:
            break
        try:
            reply = connection.send(
                "GET", f"{path}?wait={poll:.3f}", timeout=poll + PATIENCE, stop=stop
            )
            finding, outage = _finding_in(connection, reply), None
        except Outage as error:
            # The question survives a restart of the desk, so keep waiting.
            outage = error
        if _status_of(finding) == "timed_out":
            stop.wait(min(BETWEEN_POLLS, deadline - time.monotonic()))
    if outage is None or stop.is_set():
        return finding
    place = f"The question is on the desk as {finding['id']}."
    raise DeskError("unavailable", f"{outage} {place}") from outage


def ask_question(
    connection: Connection, title: str, options: QuestionOptions, stop: Stop
) -> QuestionResult:
    deadline = deadline_of(options.get("wait"))
    source = options.get("source") or _own_source(connection)
    body = {
        name.rstrip("_"): value
        for name, value in options.items()
        if name not in ("source", "wait")
    }
    body |= {"title": title, "at_once": True}
    first = _finding_in(
        connection, connection.send("POST", findings_path(source), body)
    )
    finding = _await_answer(connection, source, first, deadline, stop)
    return _result_of(finding, source, options.get("options") or ())


def rejoin_question(
    connection: Connection, asked: QuestionResult, wait: float | str | None, stop: Stop
) -> QuestionResult:
    deadline = deadline_of(wait)
    path = f"{findings_path(asked.source)}/{quote(asked.id, safe='')}"
    first = _finding_in(connection, connection.send("GET", path))
    finding = _await_answer(connection, asked.source, first, deadline, stop)
    return _result_of(finding, asked.source, ())
