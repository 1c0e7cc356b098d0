"""The client that an agent uses to reach the desk."""

from collections.abc import Callable, Collection, Iterable, Mapping
from datetime import datetime
from typing import Any, TypeVar, Unpack, cast

from ._answer import Answer
from ._calls import Asking, CallOptions, check_options, send_outcome, tell
from ._connection import Connection
from ._guard import Guard
from ._question import (
    QuestionOptions,
    QuestionResult,
    ask_question,
    findings_path,
    pass_on_warning,
    rejoin_question,
)
from ._waiting import Stop, in_thread

Tool = TypeVar("Tool", bound=Callable[..., Any])


class DeskClient:
    """The address and token default to DESK_URL and DESK_TOKEN."""

    def __init__(self, url: str | None = None, token: str | None = None) -> None:
        self._connection = Connection(url, token)

    def guard(
        self,
        connector: str,
        action: str | None = None,
        *,
        ignore: Collection[str] = (),
        on_approved: Callable[[Answer], object] | None = None,
        **options: Unpack[CallOptions],
    ) -> Callable[[Tool], Tool]:
        """Decorates a plain or async function, whose parameters are the call's.

        It runs once, and only if the desk says so; otherwise CallRefused is raised.
        The action defaults to the function's name.
        """
        if not isinstance(connector, str):
            raise TypeError('Name the connector, as in @desk.guard("stripe").')
        check_options(options)
        ignored = {ignore} if isinstance(ignore, str) else set(ignore)

        def decorate(tool: Tool) -> Tool:
            name = action or tool.__name__
            guard = Guard(
                self._connection, connector, name, ignored, on_approved, options
            )
            return cast(Tool, guard.wrap(tool))

        return decorate

    def ask(
        self,
        connector: str,
        action: str,
        args: Mapping[str, Any] | None = None,
        **options: Unpack[CallOptions],
    ) -> Answer:
        """Asks and waits, but runs nothing. A yes has used up the approval."""
        return Asking(self._connection, connector, action, args, options).answer(Stop())

    async def ask_async(
        self,
        connector: str,
        action: str,
        args: Mapping[str, Any] | None = None,
        **options: Unpack[CallOptions],
    ) -> Answer:
        """As `ask`. Cancelling the task withdraws the hold."""
        asking = Asking(self._connection, connector, action, args, options)
        return await in_thread(asking.answer, asking.discard)

    def cancel(self, execution_id: str) -> None:
        """Takes a held call off the desk."""
        tell(self._connection, execution_id, "cancel", {})

    def outcome(self, execution_id: str, ok: bool, detail: str | None = None) -> None:
        """Reports how an approved call ended. `guard` does this itself."""
        send_outcome(self._connection, execution_id, ok, detail)

    def question(
        self, title: str, **options: Unpack[QuestionOptions]
    ) -> QuestionResult:
        """Posts a question's card at once, and waits for a person's answer."""
        return ask_question(self._connection, title, options, Stop())

    async def question_async(
        self, title: str, **options: Unpack[QuestionOptions]
    ) -> QuestionResult:
        """As `question`. Cancelling the task leaves the question on the desk."""
        return await in_thread(
            lambda stop: ask_question(self._connection, title, options, stop)
        )

    def answer_to(
        self, asked: QuestionResult, *, wait: float | str | None = None
    ) -> QuestionResult:
        """Waits again for the answer to a question that timed out."""
        return rejoin_question(self._connection, asked, wait, Stop())

    def report(
        self,
        source: str,
        findings: Iterable[Mapping[str, Any]],
        *,
        ran_at: datetime | str | None = None,
    ) -> None:
        """Reports one whole run. Findings that it leaves out are removed."""
        if isinstance(ran_at, datetime):
            ran_at = ran_at.astimezone().isoformat()
        body = {"findings": list(findings), "ran_at": ran_at}
        _, reply = self._connection.send("PUT", findings_path(source), body, timeout=60)
        pass_on_warning(reply)

    def add(self, source: str, finding: Mapping[str, Any]) -> None:
        """Adds one finding to the source's latest run."""
        _, reply = self._connection.send("POST", findings_path(source), finding)
        pass_on_warning(reply)

    def findings(self, source: str) -> list[dict[str, Any]]:
        """Lists the source's findings, with people's decisions and notes."""
        found = self._connection.send("GET", findings_path(source))[1].get("findings")
        if not isinstance(found, list):
            raise self._connection.nonsense("has no list of findings")
        return found
