"""Numbers in APA style, counts and lists of names, as a sentence prints them."""

import math
import re
from collections.abc import Sequence
from itertools import takewhile

import numpy as np
import pandas as pd

MISSING = "—"
_SMALL = "no one two three four five six seven eight nine".split()


def number(value: float, digits: int = 2, *, bounded: bool = False) -> str:
    """0.456 as "0.46", with a true minus sign. A `bounded` statistic (r, p) drops its leading zero."""
    if pd.isna(value) or not math.isfinite(value):
        return MISSING
    text = f"{value:z,.{digits}f}".replace("-", "−")
    return re.sub(r"^(−?)0\.", r"\1.", text) if bounded else text


def p_value(p: float, *, named: bool = False) -> str:
    """As ".032" or "< .001"; when `named`, "p = .032" or "p < .001"."""
    text = "< .001" if p < 0.001 else "> .999" if p > 0.999 else number(p, 3, bounded=True)
    if not named:
        return text
    return f"p {text}" if text[0] in "<>" else f"p = {text}"


def interval(low: float, high: float, digits: int = 2, *, bounded: bool = False) -> str:
    ends = [number(end, digits, bounded=bounded) for end in (low, high)]
    return MISSING if MISSING in ends else f"[{ends[0]}, {ends[1]}]"


def intervals(
    frame: pd.DataFrame, digits: int = 2, *, bounded: bool = False, ends: tuple[str, str] = ("low", "high")
) -> list[str]:
    """`interval` for each row of a frame."""
    lows, highs = (frame[end] for end in ends)
    return [interval(low, high, digits, bounded=bounded) for low, high in zip(lows, highs, strict=True)]


def _df(df: float) -> str:
    return number(df, 0 if float(df).is_integer() else 1).replace(",", "")


def t_text(t: float, df: float, p: float) -> str:
    return f"t({_df(df)}) = {number(t)}, {p_value(p, named=True)}"


def f_text(f: float, df1: float, df2: float, p: float) -> str:
    return f"F({_df(df1)}, {_df(df2)}) = {number(f)}, {p_value(p, named=True)}"


def percent(share: float, digits: int = 0) -> str:
    return MISSING if pd.isna(share) else f"{number(100 * share, digits)}%"


def counted(count: int | np.integer, one: str, several: str | None = None) -> str:
    """As in "2 rows", or with both forms given, "1 row was" and "2 rows were"."""
    return f"{count:,} {one if count == 1 else several or f'{one}s'}"


def spelled(count: int, noun: str = "", plural: str = "") -> str:
    """As in "one block", "seven blocks" and "20 trials"."""
    number = _SMALL[count] if count < len(_SMALL) else f"{count:,}"
    return f"{number} {noun if count == 1 else plural or noun + 's'}" if noun else number


def in_words(items: Sequence[str], joiner: str = "and") -> str:
    """As in "a and b" or "a, b, and c"; with semicolons if the items have commas of their own."""
    mark = "; " if any(", " in item for item in items) else ", "
    return (
        f" {joiner} ".join(items) if len(items) < 3 else f"{mark.join(items[:-1])}{mark}{joiner} {items[-1]}"
    )


def sentence(text: str) -> str:
    return f"{text[:1].upper()}{text[1:]}."


def shortened(name: str, most: int = 44) -> str:
    return name if len(name) <= most else f"{name[: most - 1]}…"


def listed(names: Sequence[str] | pd.Index, most: int = 10) -> str:
    """As in "a, b, and more", with very long names cut short."""
    return ", ".join(shortened(name, 60) for name in names[:most]) + ", and more" * (len(names) > most)


def some_of(remarks: Sequence[str], most: int = 5) -> str:
    """As in "a; b; and more", for items that have commas of their own."""
    return "; ".join(remarks[:most]) + "; and more" * (len(remarks) > most)


def first_few(names: Sequence[str], most: int = 8) -> str:
    """As in "a, b and 12 more", with every name whole."""
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(names[:most]) + more


def shared_start(names: Sequence[Sequence[str]]) -> int:
    """With how many of the same letters, or words, they all begin."""
    return len(list(takewhile(lambda own: len(set(own)) == 1, zip(*names, strict=False))))
