"""Parses waits, and lets a coroutine await blocking work that it can cancel."""

import asyncio
import contextvars
import socket
import threading
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from typing import TypeVar

T = TypeVar("T")

# Short enough that a load balancer in between does not close the request.
LONGEST_POLL = 25.0
BETWEEN_POLLS = 0.5


def hang_up(line: socket.socket | None) -> None:
    if line is not None:
        with suppress(OSError):
            line.shutdown(socket.SHUT_RDWR)


class Stop(threading.Event):
    """Set when the caller has left. Closing its request leaves an approval unused."""

    line: socket.socket | None = None

    def set(self) -> None:
        super().set()
        hang_up(self.line)


async def in_thread(
    work: Callable[[Stop], T], discard: Callable[[T], object] = lambda _: None
) -> T:
    """Runs work in a thread. If cancelled, any late result goes to `discard`."""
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
    # Use a new thread, since held calls could fill the loop's pool for hours.
    future: Future[T] = Future()

    def run() -> None:
        try:
            future.set_result(work())
        except BaseException as error:
            future.set_exception(error)

    context = contextvars.copy_context()
    threading.Thread(target=context.run, args=(run,), daemon=True).start()
    return future
