"""Asks a Decision Desk before an agent's tool runs."""

from ._answer import Answer, CallRefused, Edit
from ._client import DeskClient
from ._connection import DeskError
from ._question import QuestionResult

__all__ = [
    "Answer",
    "CallRefused",
    "DeskClient",
    "DeskError",
    "Edit",
    "QuestionResult",
]
