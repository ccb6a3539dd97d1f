"""An ID is one person, who takes each measure once."""

from collections.abc import Iterator
from itertools import combinations

import numpy as np

from ...questions import Answer, Question, answer, comma_list
from ...settings import Condition
from ...study import Study
from ...table import FILE, cells
from ...table.names import mentions
from ...table.stretches import SHORTEST_BLOCK, changes, combined
from ...text import counted, listed
from ..columns import SITTING
from ..copies import trial_keys
from ..cuts import differing_traits, find_cuts
from ..dated import date_column
from ..guesses.repeats import sites
from ..rows import TableRows
from ..sample import Sample
from ..stimulus_sets import stimulus_sets
from .scored import Scored

RUN_ANSWERS = {
    "separate": "Score each run by itself",
    "first": "Score only the first run",
    "last": "Score only the last run",
    "pool": "It is one task whose blocks repeat: pool them",
}
ALTERNATIVES = "|"  # in the option `blocks`, between labels of one block
_SHORTEST_TASK = 40  # scored trials


def doubts(rows: TableRows, study: Study, repeated: int) -> Iterator[Question]:
    yield from _sites(rows)
    if rows.mapping.repeated_runs is None and repeated > len(rows.ids.categories) / 2:
        yield _runs(rows, repeated)
    if rows.mapping.repeated_runs is None and repeated:
        yield from _restarts(rows, study)
    yield from _traits(rows)
    yield from _shared_files(rows)
    if "measures" not in rows.mapping.confirmed:
        yield from _separate_samples(rows, study)


def as_people(rows: TableRows, name: str) -> Answer:
    names = (
        [name]
        if rows.columns.participant == (FILE,) and len(rows.ids.categories) == 1
        else [*rows.columns.participant, name]
    )
    return answer(
        f'They are different people, told apart by "{name}"',
        columns=[("participant", each) for each in names],
    )


def as_measures(name: str) -> Answer:
    return answer(f'They are separate measures, told apart by "{name}"', columns=[("measure", name)])


def _sites(rows: TableRows) -> Iterator[Question]:
    for name in sites(rows) if rows.mapping.repeated_runs is None else ():
        same = answer("They are the same people", ignore=[name])
        yield Question(
            f'The same IDs go through the task under several values of "{name}" '
            f"({listed(rows.column(name).categories, 4)}). Are they the same people?",
            [as_people(rows, name), *[as_measures(name)] * (name != rows.columns.measure), same],
            rows.table.name,
        )


def _shared_files(rows: TableRows) -> Iterator[Question]:
    """A file that is taken for one person has no column with a whole task's trials under each value."""
    if rows.columns.participant != (FILE,) or rows.table.software or rows.mapping.repeated_runs:
        return
    sample = Sample.of(rows, rows.scored)
    if len(sample) < 3 * _SHORTEST_TASK * max(sample.people, 1):
        return
    block = rows.blocks.codes[sample.at]
    blocks = len(np.unique(combined(sample.person, block))) / sample.people
    for name in sample.varying:
        own = combined(sample.person, sample.codes(name))
        sizes = np.unique(own, return_counts=True)[1]
        parts = np.unique(combined(own, block), return_counts=True)[1]
        # A kind of stimulus has only a few trials of a block.
        whole = len(parts) > 0.45 * blocks * len(sizes) and np.quantile(parts, 0.75) >= 16
        several = np.count_nonzero(sizes >= _SHORTEST_TASK) > 2.5 * sample.people
        if whole and several and name not in (*rows.mapping.ignored, *sample.steady):
            yield Question(
                f'Each value of "{name}" ({listed(sample.labels(name), 4)}) has about '
                f"{np.median(sizes):.0f} trials, enough for a whole task. Is it the participant?",
                [
                    answer("Yes, these are people", columns=[("participant", name)]),
                    answer("No, each file is one person", ignore=[name]),
                ],
                rows.table.name,
            )


def _traits(rows: TableRows) -> Iterator[Question]:
    name = rows.columns.measure
    if not name or name in rows.mapping.ignored or rows.table.software:
        return
    if traits := differing_traits(Sample.of(rows, rows.scored), name):
        yield Question(
            f'Under one ID, "{traits[0]}" changes with "{name}". Are they the same people?',
            [as_people(rows, name), answer("They are the same people", ignore=[name])],
            rows.table.name,
        )


def _runs(rows: TableRows, repeated: int) -> Question:
    sample = Sample.of(rows, rows.scored)
    block = rows.blocks.codes[sample.at]
    problem = f"{counted(repeated, 'participant')} went through the same blocks more than once."
    answers = [answer(label, runs=rule) for rule, label in RUN_ANSWERS.items()]
    if rows.columns.latency:
        trials = combined(sample.person, trial_keys(rows, sample.at))
        if (share := 2 * (1 - len(np.unique(trials)) / len(trials))) > 0.6:
            problem += (
                f" {min(share, 1):.0%} of the trials are the same each time, as in an edited copy. "
                "Which counts?"
            )
            return Question(problem, answers[1:3], rows.table.name)
    if not any(measure.a.practice or measure.task.blocks_recur for measure in rows.mapping.measures):
        short = len(sample) / np.count_nonzero(changes(sample.person, block)) <= 32
        answers.insert(0 if short else len(answers), answer("It is a Brief IAT", measure="biat"))
    telling: list[Answer] = []
    has_only_stamps = True
    for cut in (cut for cut in find_cuts(sample, block) if cut.whole):
        traits = differing_traits(sample, cut.column)
        personal = (
            bool(traits) or len(cut.values) > 12 or mentions("participant", cut.column) or cut.column == FILE
        )
        problem += f' Their "{traits[0]}" differs between the runs.' if traits and not telling else ""
        is_shared = len(cut.values) <= max(sample.people, 12)  # a time stamp is no measure
        has_only_stamps &= not (is_shared or traits)
        telling += [as_people(rows, cut.column), *[as_measures(cut.column)] * is_shared][
            :: 1 if personal else -1
        ]
    if (dates := date_column(rows)) and not rows.columns.measure:
        label = f'They are sittings, in the order of "{dates}" (anyone with more runs than most is left out)'
        dated = answer(label, columns=[("measure", SITTING), ("session", dates)])
        telling.insert(0 if has_only_stamps else min(len(telling), 2), dated)
    return Question(f"{problem} What are these runs?", [*telling[:6], *answers], rows.table.name)


def _restarts(rows: TableRows, study: Study) -> Iterator[Question]:
    """Two runs that only the length of the first block tells apart."""
    for name, trials in study.trials.items():
        present = np.flatnonzero(np.diff(trials.starts))[1:]
        before, after = trials.row[trials.starts[present] - 1], trials.row[trials.starts[present]]
        unmarked = (after - before <= SHORTEST_BLOCK) | rows.interleaved
        for column in (rows.ids, rows.blocks, *map(rows.column, rows.columns.session)):
            unmarked &= column.codes[before] == column.codes[after]
        if rows.counter:
            counter = rows.column(rows.counter)
            unmarked &= ~(cells.numbers(counter[after]) < cells.numbers(counter[before]))
        if unmarked.any():
            extra = np.diff(trials.starts)[present[unmarked][0] - 1]
            ids = study.file_ids[present[unmarked]]
            yield Question(
                f"The first block is longer than usual for {counted(len(ids), 'participant')} "
                f'({listed(ids, 5)}), by {counted(extra, "trial")} for "{ids[0]}". Was the task restarted?',
                [
                    answer("Yes: score each run by itself", runs="separate"),
                    answer("Yes: score only each person's last run", runs="last"),
                    answer("No: pool all trials under an ID", runs="pool"),
                ],
                name,
            )


def one_task(scored: Scored) -> Iterator[Question]:
    """Groups of people with stimuli of their own may have taken different IATs under the same labels."""
    joined = len(scored.measure.a.test) > 1 and not scored.measure.task.blocks_recur  # said to be one task
    if joined or not (sets := stimulus_sets(scored)):
        return
    known = sets.of_person >= 0
    telling = [
        name
        for name in scored.personal
        if (codes := scored.codes(name)[scored.opens][known]).min() >= 0
        and len(np.unique(combined(codes, sets.of_person[known]))) == len(np.unique(codes)) == len(sets.names)
    ]
    examples = listed([f'"{name}"' for name in sets.names], 4)
    yield Question(
        f'Going by "{sets.column}", people fall into {len(sets.names)} groups, each with stimuli that the '
        f"others never saw (such as {examples}). Did they take different tasks?",
        [
            *map(as_measures, telling[:3] * (not scored.rows.columns.measure)),
            answer("It is one task with several sets of stimuli", ignore=[sets.column]),
        ],
        scored.measure.name,
        "If they did, give each task's data by themselves, or add a column that names the task.",
    )


def _separate_samples(rows: TableRows, study: Study) -> Iterator[Question]:
    """Measures that no person shares may be one measure under two sets of labels."""
    took = {name: np.diff(trials.starts) > 0 for name, trials in study.trials.items()}
    for one, other in combinations(study.measures, 2):
        here, there = took[one.name], took[other.name]
        alike = (one.where, one.kind, bool(one.a.practice)) == (
            other.where,
            other.kind,
            bool(other.a.practice),
        )
        if alike and here.any() and there.any() and not (here & there).any():

            def joined(*pairs: tuple[Condition, Condition]) -> Answer:
                places = [own for x, y in pairs for own in (x.practice + y.practice, x.test + y.test) if own]
                label = f'One task, in which "{pairs[0][0].name}" is "{pairs[0][1].name}"'
                return answer(label, blocks=comma_list(map(ALTERNATIVES.join, places)))

            yield Question(
                f'{here.sum():,} people took only "{one.name}", and {there.sum():,} only "{other.name}". '
                "Are these two tasks, or one whose blocks have two sets of labels?",
                [
                    joined((one.a, other.a), (one.b, other.b)),
                    joined((one.a, other.b), (one.b, other.a)),
                    answer("They are different tasks", confirm=["measures"]),
                ],
                rows.table.name,
            )
