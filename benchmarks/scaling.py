"""Every feature through the API, the command line and its page, at three sizes, with peak memory.

Each figure is the best of two runs on a fresh seed. Memory is the whole process's peak; for a page it is the
server's, from the upload up to that page. Words are timed with as many pairs as there are participants.
"""

import asyncio
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

import core
from benchmarks._visitors import arrive
from benchmarks.harness import COMMAND, ROOT, SIZES, Cost, Growth, fresh_seed, run_process, watching_memory
from core.reports.files import csv_bytes
from tests.browser.driver import serve
from tests.pages.visiting import STUDY_PAGES

REPEATS = 2
_CATEGORIES = "T1=Flowers,T2=Insects,P=Good,N=Bad"
_PROCESS = ("quad", "real", "pdp", "diffusion", "dam", "mfrm")

API = {
    "load": "core.load(file, algorithm='D1')",
    "score": "core.score(study)",
    "score intervals": "core.intervals(study)",
    "split-half": "core.split_half(study)",
    "models": "core.fit_models(study).participants",
    **{name: f"core.fit_process(study, {name!r}, categories={_CATEGORIES!r})" for name in _PROCESS},
    "outcomes": "core.analyse_outcomes(study, prediction={'outcome': 'group', 'selection': 'forward'})",
    "hypothesis": "core.analyse(study, between=['group'], covariates=['age'])",
    "robustness": "core.robustness(study)",
    "report": "core.report_bytes(study, 'html')",
    "words": "core.predict(file.replace('trials', 'pairs'), 'minilm', 'vader')",
    "simulate": "core.simulate(len(study.participants))",
}
COMMANDS = {
    "score": "score {trials} --algorithm D1",
    "models": "models {trials} --out {out}",
    **{
        name: f"process {{trials}} --model {name} --category {_CATEGORIES} --out {{out}}" for name in _PROCESS
    },
    "analyse": "analyse {trials} --algorithm D1 --between group --covariate age --out {out}",
    "full report": "report {trials} --algorithm D1 --include models --outcome group --out {out}.zip",
    "words": "predict {pairs} --vectors minilm --norms vader",
    "simulate": "simulate --participants {size} --out {out}.csv",
}

# A small study goes first, so that loading libraries is not taken for the cost of the work.
_TIMED_CALL = """
import sys, time, core
for file in sys.argv[1:3]:
    study = core.load(file, algorithm="D1")
    began = time.perf_counter()
    eval(sys.argv[3])
open(sys.argv[4], "w").write(str(time.perf_counter() - began))
"""


def run() -> Iterator[Growth]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for size in (60, *SIZES):
            _write_inputs(folder, size)
        subprocess.run([*COMMAND, "fetch", "minilm"], cwd=ROOT, check=True, capture_output=True)
        for feature, call in API.items():
            yield Growth(
                f"API: {feature}", [min(_call(folder, size, call) for _ in range(REPEATS)) for size in SIZES]
            )
        for feature, line in COMMANDS.items():
            costs = [min(_command(folder, size, line) for _ in range(REPEATS)) for size in SIZES]
            yield Growth(f"Command: {feature}", costs)
        visits = [[_visit(folder, size) for _ in range(REPEATS)] for size in SIZES]
        for page in ("upload", *STUDY_PAGES):
            yield Growth(f"Page: {page}", [min(visit[page] for visit in repeats) for repeats in visits])


def _write_inputs(folder: Path, size: int) -> None:
    from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

    (folder / f"trials{size}.csv").write_bytes(
        csv_bytes(core.simulate(size, fresh_seed(), full=True), bom=False)
    )
    words = [word for word in SentimentIntensityAnalyzer().lexicon if word.isalpha()]
    pairs = np.random.default_rng(fresh_seed()).choice(words, (size, 2))
    pd.DataFrame(pairs, columns=["label_x", "label_y"]).to_csv(folder / f"pairs{size}.csv", index=False)


def _call(folder: Path, size: int, call: str) -> Cost:
    files = [str(folder / f"trials{each}.csv") for each in (60, size)]
    process = run_process([sys.executable, "-c", _TIMED_CALL, *files, call, str(folder / "seconds")])
    return Cost(float((folder / "seconds").read_text()), process.megabytes)


def _command(folder: Path, size: int, line: str) -> Cost:
    places = {
        "trials": folder / f"trials{size}.csv",
        "pairs": folder / f"pairs{size}.csv",
        "out": Path(tempfile.mkdtemp(dir=folder), "out"),
    }
    return run_process([*COMMAND, *(word.format(size=size, **places) for word in line.split())])


def _visit(folder: Path, size: int) -> dict[str, Cost]:
    """The time until the server has sent each whole page, opened for the first time."""

    async def walk(url: str, readings: list[float], size: int) -> dict[str, Cost]:
        async with arrive(url) as visitor:
            await visitor.open("")
            seconds = await visitor.upload("trials.csv", (folder / f"trials{size}.csv").read_bytes())
            costs = {"upload": Cost(seconds, max(readings))}
            for page in STUDY_PAGES:
                seconds = await visitor.open(page) + (await visitor.choose("Yes") if page == "mapping" else 0)
                costs[page] = Cost(seconds, max(readings))
        return costs

    with serve() as (url, server), watching_memory(server.pid) as readings:
        asyncio.run(walk(url, readings, 60))
        return asyncio.run(walk(url, readings, size))
