"""The drawing of the study: a row of blocks for each order, in the colours of their conditions."""

from html import escape

import pandas as pd
import streamlit as st

from core.mapping.design import NOT_SCORED
from core.text import counted

_MOST_ORDERS = 6


def show(design: pd.DataFrame, several: bool, sorted_by: str) -> None:
    if design.empty:
        return
    people = design.groupby("order")["participants"].first()
    shown = design[design["order"] <= _MOST_ORDERS]
    longest = shown.groupby("order")["trials"].sum().max()
    orders = (_order(blocks, several, longest) for _, blocks in shown.groupby("order"))
    st.html(f'<div class="design" role="list" aria-label="The blocks in each order">{"".join(orders)}</div>')
    words = ["Each row is one order of the blocks. Blue blocks count for condition A, and orange ones for B."]
    if len(people) > _MOST_ORDERS:
        rest = people.iloc[_MOST_ORDERS:]
        words.append(
            f"Not drawn: {counted(rest.sum(), 'participant')} in {counted(len(rest), 'rarer order')}."
        )
    if sorted_by:
        words.append("The file's rows were sorted, so the blocks may have come in another order than this.")
    st.caption(" ".join(words))


def _order(blocks: pd.DataFrame, several: bool, longest: float) -> str:
    boxes = "".join(_box(block, several) for _, block in blocks.iterrows())
    lacking = longest - blocks["trials"].sum()
    filler = f'<div style="flex-grow:{lacking:.0f}"></div>' if lacking > 0 else ""
    who = counted(blocks["participants"].iloc[0], "participant")
    return f'<div class="order" role="listitem"><b>{who}</b><div class="blocks">{boxes}{filler}</div></div>'


def _box(block: "pd.Series[str]", several: bool) -> str:
    scored = block["use"] in ("A", "B")
    title = block["condition"] if scored else block["use"].capitalize()
    role = [block["measure"] * several, block["use"], block["phase"]] if scored else []
    size = counted(round(float(block["trials"])), "trial")
    lines = [
        f"<b>{escape(title[:80])}</b>",
        f"<span>{escape(' · '.join(filter(None, (*role, size))))}</span>",
        f"<code>{escape(block['block'][:80])}</code>",
    ]
    if block["set_aside"]:
        lines.append(f"<i>{counted(int(block['set_aside']), 'row')} set aside in all</i>")
    look = block["use"].lower() if scored else "unused" if block["use"] == NOT_SCORED else "single"
    return f'<div class="block {look}" style="flex-grow:{float(block["trials"]):.0f}">{"".join(lines)}</div>'
