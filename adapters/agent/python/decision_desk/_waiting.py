"""Waits, and how a coroutine waits on blocking work that it can cut short."""

import asyncio
import contextvars
import socket
import threading
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from typing import TypeVar

T = TypeVar("T")

# Short enough for any load balancer in between.
LONGEST_POLL = 25.0
BETWEEN_POLLS = 0.5


def hang_up(line: socket.socket | None) -> None:
    if line is not None:
        with suppress(OSError):
            line.shutdown(socket.SHUT_RDWR)


class Stop(threading.Event):
    """Set when the caller has gone. A request that hangs up uses no approval."""

    line: socket.socket | None = None

    def set(self) -> None:
        super().set()
        hang_up(self.line)


async def in_thread(
    work: Callable[[Stop], T], discard: Callable[[T], object] = lambda _: None
) -> T:
    """Cancelling stops the work. What it gives all the same goes to `discard`."""
    stop = Stop()
    future = _start(lambda: work(stop))
    try:
        return await asyncio.shield(asyncio.wrap_future(future))
    except asyncio.CancelledError:
        stop.set()
        with suppress(Exception):
            cleaning = _start(lambda: discard(future.result()))
            await asyncio.shield(asyncio.wrap_future(cleaning))
        raise


def _start(work: Callable[[], T]) -> Future[T]:
    # Not the loop's pool: a few held calls would take all its threads for hours.
    future: Future[T] = Future()

    def run() -> None:
        try:
            future.set_result(work())
        except BaseException as error:
            future.set_exception(error)

    context = contextvars.copy_context()
    threading.Thread(target=context.run, args=(run,), daemon=True).start()
    return future
