"""The desk's answer about a call."""

import json
from dataclasses import dataclass, fields
from typing import Any, Literal

from ._connection import Connection

Status = Literal[
    "allowed",
    "approved",
    "pending_approval",
    "blocked",
    "denied",
    "already_used",
    "expired",
    "lapsed",
    "cancelled",
]

_HTTP_CODES: dict[str, int] = {
    "allowed": 200,
    "approved": 200,
    "pending_approval": 202,
    "blocked": 403,
    "denied": 403,
    "already_used": 409,
    "expired": 410,
    "lapsed": 410,
    "cancelled": 410,
}

_FINAL = "The call did not run. Do not try to get the same effect another way."
_ASK_AGAIN = "If it is still needed, repeat the call to ask again."


@dataclass(frozen=True)
class Edit:
    """One argument that a person changed. `path` is a dot path."""

    path: str
    before: Any
    after: Any

    def __str__(self) -> str:
        before = json.dumps(self.before, ensure_ascii=False)[:2000]
        after = json.dumps(self.after, ensure_ascii=False)[:2000]
        return f"{self.path} from {before} to {after}"


@dataclass(frozen=True)
class Answer:
    """True only if the call may run."""

    status: Status
    execution_id: str | None = None
    approval_url: str | None = None
    expires_at: str | None = None
    grant: str | None = None
    decided_by: str | None = None
    decided_at: str | None = None
    reason: str | None = None
    args: dict[str, Any] | None = None
    edits: tuple[Edit, ...] = ()

    @property
    def may_run(self) -> bool:
        return self.status in ("allowed", "approved")

    def __bool__(self) -> bool:
        return self.may_run

    @property
    def is_approved(self) -> bool:
        """Whether a person approved the call, directly or through a grant."""
        return self.status == "approved" or (self.may_run and bool(self.grant))

    @property
    def message(self) -> str:
        """Describes the answer, and tells a model what to do next."""
        by = f" by {self.decided_by}" if self.decided_by else ""
        why = f": {self.reason}" if self.reason else "."
        match self.status:
            case "allowed":
                if self.grant:
                    return f"Approved{by}, with grant {self.grant}."
                return f"Allowed by policy{why}"
            case "approved":
                if not self.edits:
                    return f"Approved{by}{why}"
                note = f" Their note: {self.reason}" if self.reason else ""
                return (
                    f"Approved{by} after editing the call, so it runs with these"
                    f" changes: {'; '.join(map(str, self.edits))}.{note}"
                )
            case "pending_approval":
                return (
                    "Still pending: this call waits for a person's approval as"
                    f" {self.execution_id}, and has not run.\nCarry on with other work"
                    " and repeat the same call later, with exactly the same arguments."
                )
            case "blocked":
                return f"Blocked by policy{why}\n{_FINAL}"
            case "denied":
                return f"Denied{by}{why}\n{_FINAL}"
            case "already_used":
                return (
                    "Already used: this same call was approved and released a moment"
                    " ago, so it was not run again."
                )
            case "expired":
                return (
                    "Expired: nobody decided in time, so the call did not run."
                    f" That is not a denial.\n{_ASK_AGAIN}"
                )
            case "lapsed":
                return (
                    "Lapsed: the approval was not collected in time, so the call did"
                    f" not run.\n{_ASK_AGAIN}"
                )
            case "cancelled":
                return "Cancelled: the call was withdrawn and did not run."


class CallRefused(Exception):
    """The desk did not release a call. The message is written for a model."""

    def __init__(self, answer: Answer) -> None:
        super().__init__(answer)
        self.answer = answer
        self.status = answer.status
        self.reason = answer.reason

    def __str__(self) -> str:
        return self.answer.message


def read_answer(
    connection: Connection, code: int, body: dict[str, Any], named: str | None
) -> Answer:
    """Accepts a reply only if its code matches its body, and it names our hold."""
    status = body.get("status")
    hold = body.get("execution_id") or named
    if _HTTP_CODES.get(str(status)) != code or (code == 202 and not hold):
        raise connection.nonsense(f"is not a verdict (HTTP {code})")
    if named and hold != named:
        raise connection.nonsense("is about another call")
    known: dict[str, Any] = {one.name: body.get(one.name) for one in fields(Answer)}
    known["execution_id"] = hold
    known["edits"] = tuple(
        Edit(edit["path"], edit["before"], edit["after"])
        for edit in body.get("edits") or ()
    )
    return Answer(**known)
