"""From a table to trials. `guesses` proposes a mapping, `doubts` proves it, and `build` applies it."""

from .build import build_study
from .questions import Answer, Question
from .rows import TableRows

__all__ = ["Answer", "Question", "TableRows", "build_study"]
