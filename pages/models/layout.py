"""Accuracy beside time, or condition A beside B."""

from collections.abc import Iterable, Iterator

import streamlit as st


def side_by_side[T](items: Iterable[T]) -> Iterator[T]:
    """Each item in turn, while whatever is drawn goes into that item's panel."""
    panels = list(items)
    for item, column in zip(panels, st.columns(len(panels) or 1, gap="medium"), strict=False):
        with column:
            yield item
