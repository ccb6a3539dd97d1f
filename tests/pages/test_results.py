import pandas as pd
import pytest

import core
from core.importers.reader import table_from_frame
from core.loading import propose
from core.settings import Exclusion, Scoring, Settings
from pages.shared.session import Visit
from tests.pages.visiting import page_app, text

CHARTS = (
    "Participants",
    "Distribution",
    "Practice and test",
    "Algorithms",
    "Two measures",
    "The file’s own D",
)
TABLES = ("Summary", "Spread", "Latency and accuracy", "Block order", "Every participant")


def opened(trials, corrected=True, columns=None, **scoring):
    table = table_from_frame(trials, "trials")
    mapping = propose(table)
    measures = [measure.replace(errors_corrected=corrected) for measure in mapping.measures]
    mapping = mapping.replace(measures=measures, columns=mapping.columns.replace(**(columns or {})))
    app = page_app("results")
    app.session_state["visit"] = Visit(
        table=table, settings=Settings(mapping=mapping, scoring=Scoring(**scoring))
    )
    return run(app)


def run(app):
    app.run()
    assert not app.exception
    return app


def visit_every_tab(app):
    offered = [tab.label for tab in app.tabs]
    for key, titles in (("results_chart", CHARTS), ("results_table", TABLES)):
        for title in (title for title in titles if title in offered):
            app.session_state[key] = title
            assert len(next(tab for tab in run(app).tabs if tab.label == title).children) > 0
    return [title for title in offered if title in CHARTS]


def test_without_data_it_offers_the_examples():
    app = run(page_app("results"))
    assert "needs data" in app.info[0].value


def test_choices_change_the_settings_and_the_answer():
    trials = core.simulate(40, seed=2)
    app = opened(trials)
    assert "38 of 40 participants included" in text(app)
    app.selectbox[0].set_value("D6")
    run(app)
    app.toggle(key="scoring_exclude_fast").set_value(False)
    run(app)
    app.toggle(key="scoring_exclude_errors").set_value(True)
    run(app)
    app.number_input(key="max_error_rate").set_value(20.0)
    run(app)
    d = core.score(core.load(trials, algorithm="D6", keep_fast=True, max_error_rate=0.2)).table["d"]
    assert f"mean D = {d.mean():.2f}" in text(app)
    assert f"{d.count()} of 40 participants included" in text(app)


def test_changing_the_algorithm_does_not_change_whether_errors_were_corrected():
    app = opened(core.simulate(10, seed=2), corrected=None, algorithms={"IAT": "D1"})
    app.selectbox[0].set_value("D4")
    run(app)
    assert app.session_state["visit"].settings.mapping.measures[0].errors_corrected is True
    assert app.selectbox[0].value == "D4"


def test_an_unsuitable_algorithm_is_called_out():
    app = opened(core.simulate(10, seed=2), corrected=False, algorithms={"IAT": "D1"})
    assert "correction of errors" in app.warning[0].value


def test_an_iat_and_its_sc_iats():
    app = opened(core.simulate(20, seed=1, study="battery"), corrected=False)
    assert visit_every_tab(app) == list(CHARTS[:5])
    measures = app.selectbox(key="measure")
    measures.set_value(measures.options[1])
    run(app)
    assert visit_every_tab(app) == ["Participants", "Distribution", "Algorithms", "Two measures"]


def test_the_files_own_d_gets_a_chart():
    app = opened(core.simulate(10, seed=1).assign(theirs=0.5), columns={"tool_score": "theirs"})
    assert CHARTS[5] in visit_every_tab(app)


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("included", [0, 1, 2, 3])
def test_hardly_anyone_included(included):
    excluded = [Exclusion(participant=str(number), reason="pilot") for number in range(included + 1, 5)]
    app = opened(core.simulate(4, seed=1, plant=False), excluded=excluded)
    assert f"{included} of 4 participants included" in text(app)
    visit_every_tab(app)
    assert "nan" not in text(app)


def test_a_brief_iat_has_one_algorithm_and_no_practice_score():
    app = opened(core.simulate(10, seed=1))
    visit = app.session_state["visit"]
    mapping = visit.settings.mapping
    brief = mapping.with_measure(0, mapping.measures[0].replace(kind="biat"))
    visit.settings = visit.settings.replace(mapping=brief)
    assert visit_every_tab(run(app)) == ["Participants", "Distribution"]
    assert app.selectbox[0].value == "BIAT"


def test_the_mean_waits_until_each_person_counts_once():
    first, again = (core.simulate(size, seed=size, plant=False) for size in (20, 2))
    app = opened(pd.concat([first, again]))
    assert "needs one answer first" in text(app) and "(21)" not in text(app)
    assert "Mean, " not in app.get("plotly_chart")[0].proto.spec and "Summary" not in [
        tab.label for tab in app.tabs
    ]
    next(button for button in app.button if button.label == "The first").click()
    assert "(19)" in text(run(app)) and "Mean, " in app.get("plotly_chart")[0].proto.spec
