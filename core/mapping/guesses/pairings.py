"""What the responses add to a mapping: each person's order, the single-task blocks, the conditions' names."""

import numpy as np

from ...arrays import Floats, Ints
from ...settings import Measure, Order
from ...table import cells
from ...table.stretches import changes, combined
from ..keys import SELF, SINGLE, Pairings, has_keys, read_pairings
from ..labels import compatibility_of, side_of, sides_by_label, valence_of
from ..order import is_positional
from ..rows import TableRows
from ..sample import Sample


def has_one_order(sample: Sample, codes: Ints) -> bool:
    """Whether nearly everyone meets these labels in the same order."""
    first = np.sort(np.unique(combined(sample.person, codes), return_index=True)[1])
    follows = ~changes(sample.person[first])[1:]
    before, after = codes[first][:-1][follows].tolist(), codes[first][1:][follows].tolist()
    rank: dict[int, int] = {}
    fullest = np.bincount(sample.person[first]).argmax()
    for code in codes[first][sample.person[first] == fullest].tolist():
        rank[code] = len(rank)
    backwards = sum(rank.get(x, -1) > rank.get(y, len(rank)) for x, y in zip(before, after, strict=True))
    return backwards <= 0.1 * sample.people


def effects(sample: Sample, condition: Ints) -> Floats:
    """How much slower each person was in B, in standard errors."""
    times = np.log(np.clip(np.nan_to_num(sample.rows.latencies(sample.at), nan=1), 200, 10_000))
    cell, size = sample.person * 2 + condition, 2 * sample.people
    count, total, squares = (
        np.bincount(cell, weights, size).reshape(-1, 2) for weights in (None, times, times**2)
    )
    with np.errstate(invalid="ignore", divide="ignore"):
        mean = total / count
        effect = (mean[:, 1] - mean[:, 0]) / np.sqrt(((squares / count - mean**2) / count).sum(axis=1))
    return np.where(np.isfinite(effect) & (count.min(axis=1) > 5), effect, np.nan)


def may_have_one_order(rows: TableRows, measure: Measure) -> bool:
    """Whether numbered blocks can be taken as they are named: keys will check them, or the effects agree."""
    if "order" in rows.mapping.confirmed or Keyed(rows, measure).confirms():
        return True
    sample = Sample.of(rows, rows.candidates & rows.belongs(measure, measure.blocks))
    in_b = cells.is_any_of(rows.blocks[sample.at], measure.b.practice + measure.b.test)
    effect = effects(sample, in_b.astype(np.intp))
    fewer, more = sorted(np.count_nonzero(side) for side in (effect < 0, effect > 0))
    return bool(more and more >= 9 * fewer)


class Keyed:
    """The pairing of each sampled person's each block of a measure."""

    def __init__(self, rows: TableRows, measure: Measure) -> None:
        self.measure = measure
        self.found: Pairings | None = None
        if not has_keys(rows, rows.sampled[rows.timed[rows.sampled]]):
            return
        own = rows.candidates
        if measure.where is not None and rows.columns.measure:
            own = own & cells.is_any_of(rows.column(rows.columns.measure), [measure.where])
        sample = Sample.of(rows, own)
        block = rows.blocks.codes[sample.at]
        others = {label for each in rows.mapping.measures for label in each.blocks} - set(measure.blocks)
        scored = cells.is_any_of(rows.blocks[sample.at], measure.blocks)
        _, first, cell = np.unique(combined(sample.person, block), return_index=True, return_inverse=True)
        self.labels = np.asarray(rows.blocks.categories, dtype=object)[block[first]]
        for chosen in [np.ones(len(sample), dtype=bool)] * (not others) + [scored] * bool(
            others or not scored.all()
        ):
            found = read_pairings(rows, sample.at[chosen], cell[chosen]) if chosen.any() else None
            if found and len(found.patterns) == 2 and found.partners():
                self.found, self.labels = found, self.labels[: len(found.of_cell)]
                break

    def shares(self, labels: tuple[str, ...]) -> np.ndarray:
        """Of these blocks, the share that follow each pairing."""
        assert self.found
        wanted = set(map(cells.fold, labels))
        own = self.found.of_cell[[cells.fold(label) in wanted for label in self.labels]]
        return np.bincount(own[own >= 0], minlength=2) / max(len(own), 1)

    def order(self) -> Order | None:
        """By keys. Where the labels name the pairings and most people follow them, A stays what they say."""
        if not self.found:
            return None
        partners, in_a = self.found.partners(), self.shares(self.measure.a.test)

        def precedence(at: int) -> tuple[int, bool, str, str]:
            target, attribute = (" ".join(group).lower() for group in partners[at])
            return {0: 0, None: 1, 1: 2}[valence_of(attribute)], target not in SELF, target, attribute

        a = min((0, 1), key=precedence)
        if not is_positional(self.measure) and in_a.max() > 0.75:
            a = int(in_a.argmax())
        return Order(swapped="by_keys", column=self.found.item, values=(partners[a][0][0], partners[a][1][0]))

    def confirms(self) -> bool:
        """Whether each scored block is a combined one, and the two conditions share the pairings out."""
        if not self.found:
            return False
        a, b = self.measure.a, self.measure.b
        shares = [self.shares(labels) for labels in (a.practice, a.test, b.practice, b.test) if labels]
        half = len(shares) // 2
        agree = [shares[0] - shares[half - 1], shares[half] - shares[-1], shares[0] - shares[-1][::-1]]
        return min(each.sum() for each in shares) > 0.7 and bool(np.abs(agree).max() < 0.2)


def confirmed_by_keys(rows: TableRows) -> bool:
    return all(Keyed(rows, measure).confirms() for measure in rows.mapping.measures)


def with_keys(rows: TableRows, measure: Measure) -> Measure:
    """With the order from the keys where it is open, and with the names and single-task blocks they show."""
    keyed = Keyed(rows, measure)
    found = keyed.found
    if found is None:
        return measure
    # Labels that do not name the pairings, and that the keys do not follow, only count the blocks.
    counting = side_of(measure.a.name) is None and keyed.shares(measure.a.test).max() < 0.8
    if (
        measure.order is None
        and (counting or is_positional(measure, rows.columns.block))
        and keyed.confirms()
    ):
        measure = measure.replace(order=keyed.order())
    order = measure.order
    if order and order.swapped == "by_keys":
        shared = found.sharing(*order.values) if len(order.values) == 2 else None
        a = None if shared is None else shared ^ (order.sharing == "b")
    else:
        in_a = keyed.shares(measure.a.test)
        a = int(in_a.argmax()) if in_a.max() > 0.8 and (order is None or order.swapped == "nobody") else None
    if a is None:
        return measure
    names = found.names()
    if not names and order and order.swapped == "by_keys" and measure.a.name == "A":
        names = [" + ".join(group[0] for group in pair) for pair in found.partners()]
    words = [word.lower() for name in names for word in name.split(" + ")]
    names_itself = not (is_positional(measure) or counting) and compatibility_of(measure.a.name) is None
    if names and not (names_itself and any(word in measure.a.name.lower() for word in words)):
        measure = measure.replace(a=measure.a.replace(name=names[a]), b=measure.b.replace(name=names[1 - a]))
    spare = sorted(set(keyed.labels) - {*measure.blocks, *measure.single_blocks})
    singles = [label for label in spare if (found.of_cell[keyed.labels == label] == SINGLE).mean() > 0.7]
    return measure.replace(single_blocks=[*measure.single_blocks, *singles])


def oriented(rows: TableRows, measure: Measure) -> Measure:
    """Where the labels do not say which pairing is the compatible one, another column may."""
    if side_of(measure.a.name) is not None or is_positional(measure, rows.columns.block):
        return measure
    at = rows.sampled[(rows.candidates & rows.belongs(measure, measure.a.test))[rows.sampled]]
    for name in rows.unused:
        if (
            1 < len(rows.column(name).categories) <= 12
            and len(values := cells.present(rows.column(name), at)) == 1
        ):
            said = compatibility_of(values[0]) is not None or compatibility_of(name) is not None
            if said and sides_by_label(rows.column(name).categories.tolist(), name).get(values[0]) == 1:
                return measure.swapped()
    return measure
