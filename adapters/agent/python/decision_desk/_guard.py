"""The wrapper that `DeskClient.guard` puts around a function."""

import functools
import inspect
from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import Any

from ._answer import Answer, CallRefused
from ._arguments import Arguments, with_edit_note
from ._calls import Asking, CallOptions, report_outcome
from ._connection import Connection
from ._waiting import Stop, in_thread

_BROKEN_CONNECTIONS = (ConnectionResetError, ConnectionAbortedError, BrokenPipeError)


def _failure_of(error: BaseException) -> str:
    return str(error) or type(error).__name__


def _is_cut_off(error: BaseException | None, causes: int = 5) -> bool:
    """Whether the call was interrupted, so that its outcome is unknown, not failed."""
    if error is None or causes < 0:
        return False
    # Each HTTP library has its own time-out class, so match on the class's name.
    return (
        not isinstance(error, Exception)
        or isinstance(error, _BROKEN_CONNECTIONS)
        or "Timeout" in type(error).__name__
        or _is_cut_off(error.__cause__ or error.__context__, causes - 1)
    )


def _noted(result: Any, answer: Answer) -> Any:
    if not answer.edits:
        return result
    return with_edit_note(result, f"Decision Desk: {answer.message}")


@dataclass(frozen=True)
class Guard:
    connection: Connection
    connector: str
    action: str
    ignore: Collection[str]
    on_approved: Callable[[Answer], object] | None
    options: CallOptions

    def wrap(self, tool: Callable[..., Any]) -> Callable[..., Any]:
        if inspect.isgeneratorfunction(tool) or inspect.isasyncgenfunction(tool):
            raise TypeError("A generator cannot be guarded: it runs after it returns.")
        signature = inspect.signature(tool)

        @functools.wraps(tool)
        def guarded(*args: Any, **kwargs: Any) -> Any:
            arguments = Arguments(signature.bind(*args, **kwargs), self.ignore)
            return self._run(tool, arguments)

        @functools.wraps(tool)
        async def guarded_async(*args: Any, **kwargs: Any) -> Any:
            arguments = Arguments(signature.bind(*args, **kwargs), self.ignore)
            return await self._run_async(tool, arguments)

        return guarded_async if inspect.iscoroutinefunction(tool) else guarded

    def _asking(self, arguments: Arguments) -> Asking:
        return Asking(
            self.connection, self.connector, self.action, arguments.shown, self.options
        )

    def _run(self, tool: Callable[..., Any], arguments: Arguments) -> Any:
        answer = self._asking(arguments).answer(Stop())
        if not answer.may_run:
            raise CallRefused(answer)
        has_started = False
        try:
            bound = arguments.to_run(answer.edits)
            if self.on_approved and answer.is_approved:
                self.on_approved(answer)
            has_started = True
            result = tool(*bound.args, **bound.kwargs)
        except BaseException as error:
            if not (has_started and _is_cut_off(error)):
                report_outcome(self.connection, answer, _failure_of(error))
            raise
        report_outcome(self.connection, answer, None)
        return _noted(result, answer)

    async def _run_async(self, tool: Callable[..., Any], arguments: Arguments) -> Any:
        asking = self._asking(arguments)
        answer = await in_thread(asking.answer, asking.discard)
        if not answer.may_run:
            raise CallRefused(answer)

        async def report(failure: str | None) -> None:
            await in_thread(lambda _: report_outcome(self.connection, answer, failure))

        has_started = False
        try:
            bound = arguments.to_run(answer.edits)
            if self.on_approved and answer.is_approved:
                told = self.on_approved(answer)
                if inspect.isawaitable(told):
                    await told
            has_started = True
            result = await tool(*bound.args, **bound.kwargs)
        except BaseException as error:
            if not (has_started and _is_cut_off(error)):
                await report(_failure_of(error))
            raise
        await report(None)
        return _noted(result, answer)
