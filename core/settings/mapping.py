"""How files become trials: which column is which, and which blocks make up each measure."""

from typing import Literal

from pydantic import Field, PositiveInt

from ..tasks import TASKS, Kind, Task
from .base import Section

Doubt = Literal[
    "accuracy",
    "latencies",
    "deadline",
    "unanswered",
    "options",
    "blocks",
    "sequence",
    "order",
    "pairings",
    "measures",
]

# Joins the cells of a participant or a block that is named by several columns.
JOINER = " / "


class Reading(Section):
    """How bytes become a table. None means: work it out from the file."""

    encoding: str | None = None
    header: bool | None = None
    left_out: tuple[str, ...] = ()  # the keys of worksheets, and of files in a zip, that the user removed


class Columns(Section):
    """The role of each column, by its name in the table."""

    participant: tuple[str, ...] = ()
    block: tuple[str, ...] = ()
    latency: str | None = None
    accuracy: str | None = None
    first_latency: str | None = None
    stimulus: str | None = None
    category: str | None = None
    measure: str | None = None  # separates measures or time points that share block labels
    session: tuple[str, ...] = ()  # tells apart two runs under one ID
    block_number: str | None = None  # tells apart a Brief IAT's blocks of one pairing
    attempt: str | None = None  # 1 on a trial's first key press, higher on its corrections
    tool_score: str | None = None  # the D that the experiment software computed
    key: str | None = None  # the key or side that was pressed
    correct_key: str | None = None  # the one that was right

    def named(self) -> tuple[str, ...]:
        """Every column that has a role."""
        roles = [(role,) if isinstance(role, str) else role for _, role in self if role]
        return tuple(dict.fromkeys(name for role in roles for name in role))


class Rows(Section):
    """The rows in which a column holds a value. Case is ignored, and "" is an empty cell."""

    column: str
    value: str


class Condition(Section):
    """One pairing and its block labels. A measure with one pair of blocks has only `test`."""

    name: str
    practice: tuple[str, ...] = ()
    test: tuple[str, ...] = ()


class Order(Section):
    """For blocks labelled by position: whose A blocks are really B, and the reverse."""

    swapped: Literal["nobody", "odd_ids", "even_ids", "by_column", "by_keys"]
    column: str | None = None
    # The values of `column` that mark a swapped participant; by keys, two categories or stimuli.
    values: tuple[str, ...] = ()
    sharing: Literal["a", "b"] = "a"  # by keys: the condition in which those two share a key


class Measure(Section):
    """One IAT, SC-IAT or Brief IAT. A positive score means faster in condition `a`."""

    name: str
    kind: Kind = "iat"
    a: Condition
    b: Condition
    where: str | None = None  # its value in the measure column
    single_blocks: tuple[str, ...] = ()  # blocks of only targets or only attributes
    order: Order | None = None  # None until asked
    errors_corrected: bool | None = None  # whether an error's latency runs to the correct key
    response_window: float | None = Field(default=None, gt=0)  # ms
    warm_up_trials: int = Field(default=0, ge=0)  # at the start of each block

    @property
    def task(self) -> Task:
        return TASKS[self.kind]

    @property
    def has_practice(self) -> bool:
        """Whether D is the mean of a practice and a test score."""
        return self.task.scores_practice and bool(self.a.practice)

    @property
    def blocks(self) -> tuple[str, ...]:
        return (*self.a.practice, *self.a.test, *self.b.practice, *self.b.test)

    @property
    def is_complete(self) -> bool:
        return bool(self.a.test and self.b.test) and bool(self.a.practice) == bool(self.b.practice)

    def as_kind(self, kind: Kind) -> Measure:
        """The same blocks as another kind of measure, with that kind's name and warm-up trials."""
        if kind == self.kind:
            return self
        task = TASKS[kind]
        a, b = (
            side.replace(practice=(), test=side.practice + side.test) if task.blocks_recur else side
            for side in (self.a, self.b)
        )
        name = task.name if self.name == self.task.name else self.name
        return self.replace(name=name, kind=kind, a=a, b=b, warm_up_trials=task.warm_up_trials)

    def joined(self, other: Measure) -> Measure:
        """With another's blocks as further labels for the same conditions."""
        a, b = (
            own.replace(practice=own.practice + more.practice, test=own.test + more.test)
            for own, more in ((self.a, other.a), (self.b, other.b))
        )
        return self.replace(
            a=a, b=b, single_blocks=tuple(dict.fromkeys(self.single_blocks + other.single_blocks))
        )

    def swapped(self) -> Measure:
        order = self.order
        if order and order.swapped == "by_keys":
            order = order.replace(sharing="b" if order.sharing == "a" else "a")
        return self.replace(a=self.b, b=self.a, order=order)

    def direction(self) -> str:
        return f"A positive D means faster responses in {self.a.name} than in {self.b.name}."


class Reversal(Section):
    """For those with these values of a variable, the materials gave A and B the opposite meaning."""

    variable: str
    values: tuple[str, ...]


class Mapping(Section):
    columns: Columns = Columns()
    unit: Literal["ms", "s", "mixed"] | None = None
    correct_values: tuple[str, ...] = ()
    error_values: tuple[str, ...] = ()
    no_response_values: tuple[str, ...] = ()
    coding_confirmed: bool = False  # these values stand even if most trials are then errors
    drop: tuple[Rows, ...] = ()  # rows that are not trials
    keep: tuple[Rows, ...] = ()  # rows that look like instructions but are trials
    drop_first_rows: bool | None = None  # whether each block opens with an unmarked instruction
    attempts: Literal["cumulative", "added"] | None = None  # how a correction's time is recorded
    repeated_runs: Literal["separate", "first", "last", "pool"] | None = None
    measures: tuple[Measure, ...] = ()
    fill: Literal["down", "up"] | None = (
        None  # for IDs and labels in single rows, where their places do not tell
    )
    block_lengths: tuple[PositiveInt, ...] = ()  # cut each person's trials into blocks by counting
    ignored: tuple[str, ...] = ()  # columns that seem to contradict the mapping, but do not
    confirmed: tuple[Doubt, ...] = ()  # what looks wrong, but is as it should be
    reversal: Reversal | None = None

    def block_uses(self) -> dict[str, str]:
        """What each assigned block label is used as, in words."""
        uses = {label: "single task" for measure in self.measures for label in measure.single_blocks}
        for measure in self.measures:
            whose = f"{measure.name}: " if len(self.measures) > 1 and measure.where is None else ""
            for letter, side in (("A", measure.a), ("B", measure.b)):
                practised = side.practice if measure.task.scores_practice else ()
                uses |= dict.fromkeys(practised, f"{whose}{letter}, practice")
                uses |= dict.fromkeys(side.test, f"{whose}{letter}" + ", test" * bool(practised))
        return uses

    def with_columns(self, columns: Columns) -> Mapping:
        """With other column roles, and without the choices that rested on the old ones."""
        changes: dict[str, object] = {"columns": columns}
        if columns.accuracy != self.columns.accuracy:
            changes |= {"correct_values": (), "error_values": (), "no_response_values": ()}
            changes["coding_confirmed"] = False
        if columns.latency != self.columns.latency:
            changes["unit"] = None
        if columns.block != self.columns.block:
            changes["measures"] = ()
        elif columns.measure != self.columns.measure:
            distinct = {measure.blocks: measure for measure in reversed(self.measures)}
            changes["measures"] = [
                each.replace(where=None, name=each.name if len(distinct) > 1 else each.task.name)
                for each in reversed(distinct.values())
            ]
        return self.replace(**changes)

    def with_measure(self, position: int, measure: Measure) -> Mapping:
        return self.replace(measures=(*self.measures[:position], measure, *self.measures[position + 1 :]))
