"""Turns a function's arguments into a call's, and applies an approver's edits."""

import inspect
import json
import math
from collections.abc import Collection, Iterable, Mapping
from enum import Enum
from typing import Any

from ._answer import Edit
from ._connection import DeskError

_RAN = (
    "The call ran, so do not repeat it. Its result is marked as an error only so that"
    " you see the note below. The result: "
)


def _unfit(path: str, fault: str) -> DeskError:
    return DeskError(
        "invalid",
        f"{path} {fault}, which a card cannot show as it is. Pass plain JSON data,"
        " or name a parameter that is no part of the call in `ignore`.",
    )


def snapshot(value: Any, path: str = "args", depth: int = 0) -> Any:
    """Copies a value, so that a change made during the wait cannot run unapproved."""
    if depth > 32:
        raise _unfit(path, "is nested too deeply")
    if isinstance(value, float) and not math.isfinite(value):
        raise _unfit(path, f"is {value}")
    if value is None or isinstance(value, str | int | float):
        return value
    if type(value) in (list, tuple):
        return type(value)(
            snapshot(item, f"{path}[{at}]", depth + 1) for at, item in enumerate(value)
        )
    if not isinstance(value, dict):
        raise _unfit(path, f"is a {type(value).__name__}")
    if not all(isinstance(key, str) for key in value):
        raise _unfit(path, "has a key that is no string")
    return {
        key: snapshot(item, f"{path}.{key}", depth + 1) for key, item in value.items()
    }


def _replaced(value: Any, keys: list[str], edit: Edit) -> Any:
    if not keys:
        # JSON has none of these types, and the function expects what it was given.
        is_lost = isinstance(value, float | tuple | Enum)
        return type(value)(edit.after) if is_lost else edit.after
    if not isinstance(value, dict) or keys[0] not in value:
        raise DeskError("invalid", f"{edit.path} cannot be changed in this call.")
    return {**value, keys[0]: _replaced(value[keys[0]], keys[1:], edit)}


class Arguments:
    """The arguments of one function call, by name, with defaults filled in."""

    def __init__(self, bound: inspect.BoundArguments, ignore: Collection[str]) -> None:
        bound.apply_defaults()
        self._bound = bound
        parameters = bound.signature.parameters.values()
        self._rest = next((p.name for p in parameters if p.kind is p.VAR_KEYWORD), "")
        named = dict(bound.arguments)
        self._extra: dict[str, Any] = named.pop(self._rest, {})
        if twice := named.keys() & self._extra.keys():
            raise DeskError("invalid", f"Two arguments are named {min(twice)}.")
        receiver = {*list(named)[:1]} & {"self", "cls"}
        self.shown: dict[str, Any] = snapshot(
            {
                name: value
                for name, value in (named | self._extra).items()
                if name not in ignore and name not in receiver
            }
        )

    def to_run(self, edits: Iterable[Edit]) -> inspect.BoundArguments:
        """Applies every edit, and raises if one cannot be applied."""
        args = self.shown
        for edit in edits:
            args = _replaced(args, edit.path.split("."), edit)
        for name, value in args.items():
            place = self._extra if name in self._extra else self._bound.arguments
            place[name] = value
        return self._bound


def with_edit_note(result: Any, note: str) -> Any:
    """Adds the approver's note to a result, if its shape can carry one."""
    if type(result) is str:
        return f"{result}\n\n{note}"
    if type(result) is not dict:
        return result
    if not isinstance(result.get("content"), list):
        return {**result, "desk_note": note}
    noted = dict(result)
    texts = [note]
    # Many hosts show the model only the structuredContent, whose schema may forbid
    # the note. Only an error result may omit that field, so this becomes an error.
    structure = noted.pop("structuredContent", None)
    if structure is not None:
        moved = json.dumps(structure, default=str)
        texts.insert(0, moved if noted.get("isError") else _RAN + moved)
        noted["isError"] = True
    blocks = [{"type": "text", "text": text} for text in texts]
    return {**noted, "content": [*result["content"], *blocks]}


def as_object(args: Mapping[str, Any] | None) -> dict[str, Any]:
    if args is not None and not isinstance(args, Mapping):
        raise DeskError("invalid", "A call's arguments must be one dict.")
    copy: dict[str, Any] = snapshot(dict(args or {}))
    return copy
