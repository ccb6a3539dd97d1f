"""The Python API, as someone at a prompt meets it."""

import ast
import doctest
import inspect
import pickle
import re
import subprocess
import sys
from collections import Counter
from dataclasses import fields, is_dataclass
from importlib import import_module

import pandas as pd
import pytest

import core
from core.cli.wording import explained
from core.loading import Options
from pages.shared import widgets
from tests.support import ROOT

PUBLIC = [name for name in core.__all__ if callable(getattr(core, name))]
SOURCES = {path: path.read_text() for part in ("core", "pages") for path in (ROOT / part).rglob("*.py")}
WITH_EXAMPLES = [
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")
    for path, text in sorted(SOURCES.items())
    if ">>> " in text
]


def run_examples(module):
    failed, tried = doctest.testmod(import_module(module), extraglobs={"core": core})
    assert tried and not failed


@pytest.fixture(scope="module")
def study():
    return core.load(core.simulate(200, seed=1, full=True), algorithm="D1")


def test_the_names_are_listed_without_loading_them():
    script = "import core, sys; assert {'load', 'Scores', '__version__'} <= set(dir(core)) and "
    subprocess.run([sys.executable, "-c", script + "'pandas' not in sys.modules"], cwd=ROOT, check=True)
    assert f"version: {core.__version__}\n" in (ROOT / "CITATION.cff").read_text()
    assert f"## {core.__version__}" in (ROOT / "CHANGELOG.md").read_text()


@pytest.mark.parametrize("name", PUBLIC)
def test_a_public_name_has_an_example_and_names_its_keywords(name):
    public = getattr(core, name)
    assert ">>> " in public.__doc__
    if inspect.isfunction(public):
        assert all(each.kind != each.VAR_KEYWORD for each in inspect.signature(public).parameters.values())
    else:
        assert all(inspect.signature(method) for _, method in inspect.getmembers(public, inspect.isfunction))


# The tests of the word models run theirs, which need a download.
@pytest.mark.parametrize("module", [name for name in WITH_EXAMPLES if not name.startswith("core.words")])
def test_the_examples_run(module):
    run_examples(module)


def test_load_has_every_options_default():
    keywords = inspect.signature(core.load).parameters
    assert all(keywords[field.name].default == field.default for field in fields(Options))


def test_results_print_briefly(study):
    found = core.analyse_outcomes(
        study,
        correlated=["d [IAT]", "age"],
        groups={"variable": "group", "column": "d [IAT]"},
        prediction={"outcome": "group"},
    )
    results = [study, found, core.score(study), core.split_half(study), core.robustness(study)]
    results += [core.fit_models(study), core.fit_process(study, "pdp"), core.participant_variables(study)]
    results += [core.plan_study(studies=10), core.fit_models(study).of()]
    parts = [getattr(result, field.name) for result in results for field in fields(result)]
    for each in filter(is_dataclass, results + parts):
        assert len(repr(each)) < 700, type(each)
    assert len(repr(study.settings)) < 1000 and len(repr(core.Analysis(study))) < 100


def test_settings_cannot_be_changed_in_place(study):
    settings = study.settings
    with pytest.raises(TypeError):
        settings.scoring.algorithms["IAT"] = "D2"
    assert (
        len({settings, pickle.loads(pickle.dumps(settings)), core.Settings.from_json(settings.to_json())})
        == 1
    )


BAD_CALLS = {
    "splits": lambda study: core.split_half(study, splits=0),
    "measure": lambda study: core.intervals(study, "IAT 2"),
    "result": lambda study: core.robustness(study, result="median"),
    "correlated": lambda study: core.analyse_outcomes(study, correlated=[3]),
    "outcome": lambda study: core.analyse_outcomes(study, prediction={}),
    "resamples": lambda study: core.fit_process(study, "pdp", resamples=1),
    "report": lambda study: core.report_bytes(study, parts=["everything"]),
    "exclude_slow": lambda study: study.with_settings(scoring={"exclude_slow": True}),
    "max_error_rate": lambda study: core.Settings(scoring={"max_error_rate": 25}),
    "study": lambda study: core.simulate(10, study="race"),
    "kind": lambda study: core.plan_study(kind="gnat"),
    "unit": lambda study: core.load(pd.DataFrame(), unit="hours"),
}


@pytest.mark.parametrize("cause", BAD_CALLS)
def test_a_bad_argument_is_an_input_error_that_names_it(study, cause):
    with pytest.raises(core.InputError, match=cause):
        BAD_CALLS[cause](study)


def test_each_interface_words_a_remedy_in_its_own_way():
    with pytest.raises(core.InputError) as caught:
        core.score(core.load(core.simulate(5, seed=1).drop(columns="latency"), algorithm="D1"))
    assert "with columns={'latency': 'NAME'}" in str(caught.value)
    assert 'with --column "latency=NAME"' in explained(caught.value)
    assert "under “Columns” on the Block mapping page" in widgets.advice(caught.value)


def test_only_the_command_line_speaks_of_flags_and_pages_can_word_every_remedy():
    for path, text in SOURCES.items():
        for node in ast.walk(ast.parse(text)):
            if isinstance(node, ast.Call) and getattr(node.func, "id", "") == "Using":
                options = dict.fromkeys(keyword.arg for keyword in node.keywords)
                assert widgets.advice(core.InputError("", (core.errors.Using(**options),)))
            if isinstance(node, ast.Constant) and "cli" not in path.parts and "dscorelab fetch" not in text:
                words = str(node.value).replace(
                    "`dscorelab --share`", ""
                )  # only a restart can let a class in
                assert not re.search(r"(?<![\w(-])--[a-z]{3}", words), path


def test_no_two_public_classes_share_a_name():
    names = Counter(
        name for text in SOURCES.values() for name in re.findall(r"^class ([A-Z]\w*)", text, re.M)
    )
    assert [name for name, count in names.items() if count > 1] == []
