"""Visitors without browsers: each speaks Streamlit's websocket protocol to an app on loopback."""

import asyncio
import json
import re
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlsplit

import requests
from streamlit.components.v2.bidi_component.main import _make_trigger_id
from streamlit.proto.Alert_pb2 import Alert
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.proto.WidgetStates_pb2 import WidgetState
from websockets.asyncio.client import ClientConnection, connect

import core

PATIENCE = 600  # seconds for any one page


@dataclass(frozen=True)
class OwnStudy:
    """A study whose IDs and stimuli carry its owner's number, and the mean D that they must be shown."""

    owner: int
    data: bytes
    mean_d: float

    @staticmethod
    def make(owner: int, participants: int) -> OwnStudy:
        trials = core.simulate(participants, seed=owner)
        for name in ("participant", "stimulus"):
            trials[name] = trials[name].astype("category").cat.rename_categories(f"owner{owner}x{{}}".format)
        mean_d = core.score(core.load(trials, algorithm="D1")).table["d"].mean()
        return OwnStudy(owner, trials.to_csv(index=False).encode(), mean_d)


class Visitor:
    def __init__(self, url: str, socket: ClientConnection, http: requests.Session) -> None:
        self._url, self._socket, self._http = url, socket, http
        self._page = self._page_hash = ""
        self.session_id = self.query = ""
        self.timed: dict[str, float] = {}  # the fragments that a browser would ask for again, and how often
        self.elements: list[Any] = []  # of the page as it now stands
        self.owners_seen: set[int] = set()  # in any byte that the server ever sent

    async def _receive(self) -> ForwardMsg:
        async with asyncio.timeout(PATIENCE):
            data = await self._socket.recv(decode=False)
        self.owners_seen |= set(map(int, re.findall(rb"owner(\d+)x", data)))
        return ForwardMsg.FromString(data)

    async def _ask(self, request: BackMsg, reply: str) -> Any:
        await self._socket.send(request.SerializeToString())
        while not (message := await self._receive()).HasField(reply):
            pass
        return getattr(message, reply)

    async def open(self, page: str, *widgets: WidgetState, fragment: str = "") -> float:
        """Seconds until the page, or one fragment of it, is complete. An error on it raises."""
        request, start = BackMsg(), time.perf_counter()
        request.rerun_script.page_name = self._page = page
        request.rerun_script.query_string, request.rerun_script.fragment_id = self.query, fragment
        if fragment:
            request.rerun_script.is_auto_rerun, request.rerun_script.page_script_hash = True, self._page_hash
        request.rerun_script.widget_states.widgets.extend(widgets)
        await self._socket.send(request.SerializeToString())
        while True:
            message = await self._receive()
            kind = message.WhichOneof("type")
            if kind == "new_session":
                self.session_id, self.elements = message.new_session.initialize.session_id, []
                if not message.metadata.run.fragment_ids:
                    self.timed = {}
            elif kind == "navigation":
                self._page_hash = message.navigation.page_script_hash
            elif kind == "auto_rerun":
                self.timed[message.auto_rerun.fragment_id] = message.auto_rerun.interval
            elif kind == "delta" and message.delta.HasField("new_element"):
                self.elements.append(message.delta.new_element)
            elif kind == "script_finished" and message.script_finished != ForwardMsg.FINISHED_EARLY_FOR_RERUN:
                break
        errors = [alert.body for alert in self.all("alert") if alert.format == Alert.ERROR] + self.all(
            "exception"
        )
        assert not errors, f"{page}: {errors}"
        return time.perf_counter() - start

    def all(self, kind: str) -> list[Any]:
        return [getattr(element, kind) for element in self.elements if element.HasField(kind)]

    @property
    def text(self) -> str:
        return " ".join(
            part.body for part in self.all("markdown") + self.all("alert") + self.all("html")
        ).replace("\\", "")

    async def upload(self, name: str, data: bytes) -> float:
        start, request = time.perf_counter(), BackMsg()
        request.file_urls_request.request_id, request.file_urls_request.session_id = name, self.session_id
        request.file_urls_request.file_names.append(name)
        urls = (await self._ask(request, "file_urls_response")).file_urls[0]
        token = {"X-Xsrftoken": self._http.cookies["_streamlit_xsrf"]}
        sent = await asyncio.to_thread(
            self._http.put, self._url + urls.upload_url, files={"file": (name, data)}, headers=token
        )
        sent.raise_for_status()
        state = WidgetState(id=self.all("file_uploader")[0].id)
        state.file_uploader_state_value.uploaded_file_info.add(
            name=name, size=len(data), file_id=urls.file_id, file_urls=urls
        )
        await self.open(self._page, state)
        return time.perf_counter() - start

    async def prepare_download(self, label: str) -> str:
        """Press the first download button with this label; gives the address that a browser would fetch."""
        request = BackMsg()
        asked = request.backend_operation_request
        asked.request_id, asked.session_id = label, self.session_id
        asked.deferred_file.file_id = next(
            button.deferred_file_id for button in self.all("download_button") if button.label == label
        )
        return self._url + str((await self._ask(request, "backend_operation_response")).deferred_file.url)

    async def choose(self, beginning: str) -> float:
        """Pick the radio button whose label begins so."""
        radio, label = next(
            (radio, label)
            for radio in self.all("radio")
            for label in radio.options
            if label.startswith(beginning)
        )
        return await self.open(self._page, WidgetState(id=radio.id, string_value=label))

    async def press(self, label: str) -> float:
        button = next(button for button in self.all("button") if button.label == label)
        return await self.open(self._page, WidgetState(id=button.id, trigger_value=True))

    def component(self, name: str) -> Any:
        return next(each for each in self.all("bidi_component") if each.component_name == name)

    async def trigger(self, name: str, event: str, value: object) -> float:
        """Send what a component's script would."""
        state = WidgetState(id=_make_trigger_id(self.component(name).id, "events"))
        state.json_trigger_value = json.dumps([{"event": event, "value": value}])
        return await self.open(self._page, state)

    async def score(self, study: OwnStudy) -> dict[str, float]:
        """The main path up to the scores, which must be this study's. Gives each step's seconds."""
        await self.open("")
        times = {"upload": await self.upload(f"owner{study.owner}x.csv", study.data)}
        times["mapping"] = await self.open("mapping") + await self.choose("Yes")
        times["scores"] = await self.open("results")
        assert f"mean D = {study.mean_d:.2f}" in self.text, self.text
        return times

    async def fit(self) -> float:
        seconds = await self.open("models")
        assert self.all("plotly_chart") or self.all("html"), self.text
        return seconds


@asynccontextmanager
async def arrive(url: str) -> AsyncIterator[Visitor]:
    assert urlsplit(url).hostname == "127.0.0.1", "the load test is for an app on loopback only"
    with requests.Session() as http:
        http.trust_env = False
        await asyncio.to_thread(http.get, f"{url}/_stcore/health")
        stream = f"{url.replace('http', 'ws')}/_stcore/stream"
        options: dict[str, Any] = {
            "max_size": None,
            "ping_interval": None,
            "open_timeout": PATIENCE,
            "proxy": None,
        }
        async with connect(stream, subprotocols=["streamlit"], **options) as socket:
            yield Visitor(url, socket, http)


async def whole_visit(url: str, study: OwnStudy, everyone_done: asyncio.Barrier) -> dict[str, float]:
    """Upload, score and fit; then stay until all have, and look once more at a page with IDs on it."""
    async with arrive(url) as visitor:
        times = await visitor.score(study) | {"models": await visitor.fit()}
        await everyone_done.wait()
        await visitor.open("results")
        assert f"mean D = {study.mean_d:.2f}" in visitor.text
        assert visitor.owners_seen == {study.owner}, f"{study.owner} saw the data of {visitor.owners_seen}"
    return times | {"whole path": sum(times.values())}


def crowd(url: str, studies: list[OwnStudy]) -> list[dict[str, float]]:
    """Everyone at once."""

    async def together() -> list[dict[str, float]]:
        everyone_done = asyncio.Barrier(len(studies))
        return await asyncio.gather(*(whole_visit(url, study, everyone_done) for study in studies))

    return asyncio.run(together())
