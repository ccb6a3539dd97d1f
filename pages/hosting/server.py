"""How the process serves everyone: with data kept off the network, the disk and the log, and fairly."""

import logging
import os
import sys
import threading
import traceback
from importlib import import_module
from types import ModuleType

import streamlit as st
from starlette.datastructures import MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from core import memory
from core.errors import InputError
from pages.hosting import internals
from pages.shared import widgets

_LOADING = threading.Lock()
_HEADERS = {
    "Content-Security-Policy": "default-src 'self' data: blob:; "
    "script-src 'self' 'unsafe-inline' 'unsafe-eval' blob:; style-src 'self' 'unsafe-inline'; "
    "form-action 'self'; frame-ancestors 'self'; base-uri 'self'",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}


class OwnHostOnly:
    """Tells the browser to fetch nothing from any other host, whatever a page may come to hold."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        await self.app(scope, receive, with_headers)


def keep_data_in_memory() -> None:
    internals.take_over()
    logging.setLogRecordFactory(_record_without_values)


def share_the_processor() -> None:
    """Call before numpy loads."""
    # Our matrices are too small to gain from more threads, which would spin on every visitor's core.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # A page gives up Python's lock hundreds of times, and each time waits this long behind a busy fit.
    sys.setswitchinterval(0.0005)
    memory.collect_seldom()  # the sweeper looks through everything in any case


def load(module: str) -> ModuleType:
    """Import a page. Two threads that first import one library at once can each be handed half of it."""
    if module in sys.modules:
        return import_module(module)
    with _LOADING:
        return import_module(module)


def load_soon(module: str) -> None:
    """Import while the visitor reads, but not while their browser is still fetching the first screen."""
    if module not in sys.modules:
        timer = threading.Timer(1.5, load, [module])
        timer.daemon = True
        timer.start()


def _record_without_values(*fields: object, **named: object) -> logging.LogRecord:
    """An exception's message may quote a cell, so the log gets only its type and where it arose."""
    record = logging.LogRecord(*fields, **named)  # type: ignore[arg-type]
    if record.exc_info and record.exc_info[0]:
        kind, _, trace = record.exc_info
        record.exc_info, record.exc_text = None, "".join(traceback.format_tb(trace)) + kind.__name__
    return record


def rerun_on_reconnecting() -> None:
    """After a restart or a long sleep the data are gone, but the tab would go on showing their results.

    Streamlit redraws a reconnected tab only if it has a timed fragment, so every page gets an empty one.
    """
    st.fragment(lambda: None, run_every="24h")()


def show_failure(error: Exception) -> bool:
    if isinstance(error, InputError):
        widgets.show_error(error)
    else:
        st.error(
            "Something went wrong on this page, and it is DscoreLab's fault. Your data and choices are "
            "still loaded: go back a step, or undo your last change."
        )
    return True
