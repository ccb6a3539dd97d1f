"""A result reads only the settings that it declares, and is computed once."""

from collections import Counter
from dataclasses import fields, is_dataclass
from functools import reduce
from inspect import signature
from operator import attrgetter

import numpy as np
import pandas as pd
import pytest

import core
import core.models
import core.variables
from core.analysis.results import DECLARED
from core.reports.parts import NAMES
from core.settings import Section
from core.settings.hypotheses import Association, Comparison, PredictionChoices

RESULTS = [name for name in DECLARED if hasattr(core.Analysis, name) and not name.startswith("_")]
ARGUMENTS = {"measure": "IAT", "participant": "2", "algorithm": "D1", "model": "quad", "variable": "group"}
HYPOTHESES = {
    "compared": Comparison(outcomes=["d [IAT]"], between=["group"]),
    "correlated": Association(x="d [IAT]", y="age"),
    "predicted": PredictionChoices(outcome="flower_rating"),
}
CATEGORIES = {"t1": ["Flowers"], "t2": ["Insects"], "p": ["Good"], "n": ["Bad"]}
FIRST = {
    "models": {"group": "group"},
    "process": {"models": {"IAT": ["pdp"]}, "categories": {"IAT": CATEGORIES}, "resamples": 100},
    "outcomes": {
        "reliability": {"splits": 50},
        "correlated": ["d [IAT]", "speed_differential [IAT]", "pdp_A [IAT]", "age"],
        "hypotheses": list(HYPOTHESES.values()),
        "robustness": {"result": "correlation", "variable": "age"},
    },
}
# Another value for every choice that can change without changing the trials.
OTHER = {
    "scoring.algorithms": {"IAT": "D6"},
    "scoring.exclude_fast": False,
    "scoring.exclude_errors": True,
    "scoring.max_error_rate": 0.15,
    "scoring.excluded": [{"participant": "3", "reason": "asleep"}],
    "scoring.rules": [{"name": "age", "operator": ">", "value": "30"}],
    "scoring.one_sample": True,
    "scoring.dropped_stimuli": ["rose"],
    "models.preferred": {"IAT": {"accuracy": 4, "time": 1}},
    "models.preferred_comprehensive.accuracy": 1,
    "models.preferred_comprehensive.time": 1,
    "models.group": None,
    "models.shorter": {"IAT": {"per_category": 2}},
    "process.models": {},
    "process.categories": {"IAT": CATEGORIES | {"p": ["Bad"], "n": ["Good"]}},
    "process.resamples": 120,
    "process.seed": 2,
    "process.restrictions": {"quad": ["OB=0"]},
    "process.group": "group",
    "process.recoding": "compatible",
    "process.diffusion_method": "ml",
    "process.error_latencies": "untimed",
    "process.cut_quantiles": [0.5],
    "outcomes.variables.questionnaire": {"blocks": []},
    "outcomes.variables.id_columns": {"ratings.csv": "id"},
    "outcomes.variables.second_files": {"ratings.csv": "apart"},
    "outcomes.variables.missing_codes": ["21", "22", "23", "5"],
    "outcomes.variables.missing_in": {"age": ["24"]},
    "outcomes.variables.real_codes": ["99"],
    "outcomes.variables.categorical": ["age"],
    "outcomes.variables.numeric": ["flower_rating"],
    "outcomes.variables.thousands": ["age"],
    "outcomes.variables.allowed": ["name"],
    "outcomes.variables.personal_data": True,
    "outcomes.variables.long_files": {"ratings.csv": {}},
    "outcomes.variables.made": [{"kind": "id", "name": "side"}],
    "outcomes.labels.variables": {"group": "trade"},
    "outcomes.labels.levels": {"group": {"Gardeners": "growers"}},
    "outcomes.seed": 2,
    "outcomes.reliability.splits": 60,
    "outcomes.reliability.retest": ["IAT", "IAT"],
    "outcomes.reliability.untreated": True,
    "outcomes.reliability.group": "group",
    "outcomes.model_estimates": False,
    "outcomes.hypotheses": [],
    "outcomes.correlated": ["d [IAT]", "flower_rating"],
    "outcomes.robustness.result": "difference",
    "outcomes.robustness.hypothesis": 1,
    "outcomes.robustness.measure": "IAT",
    "outcomes.robustness.variable": "group",
    "outcomes.robustness.groups": ["Gardeners", "Biologists"],
    "outcomes.robustness.modified": True,
    "outcomes.described": [],
    "outcomes.coded_ids": True,
    "outcomes.report": [],
}


@pytest.fixture(scope="module")
def study():
    return core.load(core.simulate(40, seed=3, full=True), algorithm="D1").with_settings(**FIRST)


def choices_in(section, prefix=""):
    for name, field in type(section).model_fields.items():
        nested = isinstance(field.default, Section)
        yield from choices_in(field.default, f"{prefix}{name}.") if nested else [prefix + name]


def changed(study, path):
    return study.with_settings(
        **reduce(lambda inner, name: {name: inner}, path.split(".")[::-1], OTHER[path])
    )


def ask(study, name):
    result = getattr(core.Analysis(study), name)
    given = ARGUMENTS | {"hypothesis": HYPOTHESES.get(name, HYPOTHESES["compared"])}
    return result(**{key: given[key] for key in signature(result).parameters if key in given})


def content(found):
    """Without the record of its settings, which is bound to differ."""
    if is_dataclass(found):
        kept = (field.name for field in fields(found) if field.name not in ("settings", "study"))
        return {name: content(getattr(found, name)) for name in kept}
    if isinstance(found, dict):
        return {key: content(value) for key, value in found.items()}
    if isinstance(found, list | tuple):
        return list(map(content, found))
    if isinstance(found, pd.DataFrame | pd.Series):
        return found.to_csv()
    return repr(found.tolist() if isinstance(found, np.ndarray | pd.Index | pd.Categorical) else found)


def test_the_answer_about_error_correction_changes_the_scores_and_keeps_the_trials():
    trials = core.simulate(12, seed=3)
    asked = core.Analysis(core.load(trials))
    for corrected, algorithm in ((True, "D1"), (False, "D4")):
        measures = [each.replace(errors_corrected=corrected) for each in asked.study.measures]
        answered = asked.with_settings(mapping={"measures": measures})
        assert answered.study.trials is asked.study.trials
        expected = core.score(core.load(trials, algorithm=algorithm)).table["d"]
        pd.testing.assert_series_equal(answered.scores().table["d"], expected)


def test_every_choice_has_another_value_here(study):
    fixed = ("version", "reading", "mapping")
    assert {path for path in choices_in(study.settings) if not path.startswith(fixed)} == set(OTHER)
    for path in OTHER:
        assert attrgetter(path)(changed(study, path).settings) != attrgetter(path)(study.settings)


@pytest.mark.parametrize("name", RESULTS)
def test_a_result_is_the_same_whatever_the_settings_that_it_does_not_declare(study, name):
    declared = tuple(f"{read}." for read in DECLARED[name])
    other = reduce(changed, (path for path in OTHER if not f"{path}.".startswith(declared)), study)
    assert content(ask(other, name)) == content(ask(study, name))


def test_a_change_renews_only_the_results_that_read_it(study):
    first = core.Analysis(study)
    second = first.with_settings(scoring={"algorithms": {"IAT": "D4"}})
    assert (
        second.scores().table.equals(core.score(study, "D4").table) and first.scores() is not second.scores()
    )
    assert second.joint_model("IAT") is first.joint_model("IAT")
    assert second.with_settings(scoring=first.settings.scoring).scores() is first.scores()


def test_a_deposit_computes_each_result_once(study, monkeypatch):
    calls = Counter()

    def count(module, name):
        original = getattr(module, name)

        def counting(*arguments, **keywords):
            calls[name] += 1
            return original(*arguments, **keywords)

        monkeypatch.setattr(module, name, counting)

    count(core.scoring.scorer, "Scores")
    count(core.models.joint, "JointModel")
    count(core.models.results, "fit_model_set")
    count(core.variables.collecting, "Variables")
    study.table.memo.pop("variables", None)
    core.report_bytes(study.with_settings(outcomes={"report": NAMES}), "zip")
    assert calls == dict.fromkeys(("Scores", "JointModel", "fit_model_set", "Variables"), 1)
