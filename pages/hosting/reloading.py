"""A tab that was reloaded, or long offline, gets a new session. It takes over what is left of its old one."""

import secrets
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import cast
from weakref import WeakValueDictionary

import streamlit as st

from pages.hosting import internals

_ASSETS = Path(__file__).parents[2] / "assets"
# What phones need rides along, since this is the one script that every page has.
_SCRIPT = "".join((_ASSETS / name).read_text("utf-8") for name in ("reload.js", "touch.js"))
_TAB, _IDENTITY, _HANDOVER = "lasting_tab", "lasting_identity", "handover"
_TOOK_OVER = "lasting_took_over"


class Identity:
    """Stands for one tab through all its sessions. It holds nothing, and lasts while anything holds it."""


@dataclass
class _Tab:
    key: str
    work: Callable[[], dict[str, object]]


# Only its own session keeps a tab alive, so its work is released when it would have been without this.
_TABS: WeakValueDictionary[str, _Tab] = WeakValueDictionary()
# A class holds its lecturer and those who added a result, so they get back in however long they were away.
_IDENTITIES: WeakValueDictionary[str, Identity] = WeakValueDictionary()


def identity() -> Identity:
    return cast(Identity, st.session_state.setdefault(_IDENTITY, Identity()))


def keep_work() -> None:
    if _TAB not in st.session_state:
        tab = st.session_state[_TAB] = _Tab(secrets.token_urlsafe(32), internals.own_values())
        _TABS[tab.key], _IDENTITIES[tab.key] = tab, identity()
    visit = st.session_state.get("visit")
    data = {"key": st.session_state[_TAB].key, "had_data": bool(visit and visit.table)}
    data["took_over"] = st.session_state.get(_TOOK_OVER)
    st.components.v2.component("reload", js=_SCRIPT)(key=_HANDOVER, data=data, on_returned_change=_take_over)


def _take_over() -> None:
    if not (earlier := st.session_state[_HANDOVER].returned):
        return
    earlier_key = str(earlier["key"])
    if earlier_key == st.session_state.get(_TOOK_OVER):
        return
    if known := _IDENTITIES.pop(earlier_key, None):
        st.session_state[_IDENTITY] = _IDENTITIES[st.session_state[_TAB].key] = known
    if tab := _TABS.pop(earlier_key, None):
        st.session_state.update({key: value for key, value in tab.work().items() if key != _TAB})
    elif earlier["had_data"]:
        st.toast(
            "This tab was away for too long, or DscoreLab was restarted, so its data were erased. Upload "
            "them again, with your saved settings if you have them.",
            icon=":material/lock:",
            duration="infinite",
        )
    st.session_state[_TOOK_OVER] = earlier_key
