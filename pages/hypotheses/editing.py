"""One hypothesis on its page: its widgets show it, and each change saves it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from core.analysis import Analysis
from core.outcomes.people import People
from core.settings.hypotheses import Hypothesis
from pages.shared import session, widgets


def save(place: int, *new: Hypothesis) -> None:
    """In place of the one that is there; with none, it is removed."""
    known = session.visit().settings.outcomes.hypotheses
    session.choose("outcomes", hypotheses=(*known[:place], *new, *known[place + 1 :]))


@dataclass(frozen=True)
class Editor[H: Hypothesis]:
    analysis: Analysis
    people: People  # with all that can be chosen
    place: int
    hypothesis: H

    def bound(
        self, field: str, more: Callable[[Any], dict[str, object]] = lambda new: {}, shown: object = None
    ) -> dict[str, Any]:
        """Tie a widget to a field, or to what is `shown` of it. `more` gives what else a new value sets."""
        value = getattr(self.hypothesis, field) if shown is None else shown
        if isinstance(value, tuple):
            value = list(map(str, value))
        elif not isinstance(value, int | float | None):
            value = str(value)

        def change(new: object) -> None:
            with widgets.showing_errors():
                save(self.place, self.hypothesis.replace(**{field: new} | more(new)))

        return widgets.bound(f"hypothesis_{self.place}_{field}", value, change)
