import pytest
from streamlit.testing.v1 import AppTest

from core.process import MODELS

SCRIPT = """
import streamlit as st
from pages import process
from pages.shared import session
if st.session_state.get("lasting_example") and session.visit().table is None:
    session.load_example(st.session_state["lasting_example"])
process.show()
st.session_state["carried"] = [fit().model for fit in session.analysis().chosen_processes().values()]
"""


def run(widget):
    app = widget.run(timeout=60)
    assert not app.exception
    return app


def opened(example):
    app = AppTest.from_string(SCRIPT)
    app.session_state["lasting_example"] = example
    return run(app)


def labelled(widgets, label):
    return next(widget for widget in widgets if widget.label == label)


def press(app, label):
    return run(labelled(app.button, label).click())


def text(app):
    return " ".join(each.value for each in [*app.markdown, *app.error, *app.warning]).replace("\\", "")


def choices(app):
    return app.session_state["visit"].settings.process


@pytest.fixture
def confirmed():
    return press(opened("iat"), "Yes, that is right")


def test_without_data_it_says_what_each_model_answers():
    app = opened(None)
    assert all(model.question in text(app) for model in MODELS.values())


def test_nothing_is_fitted_until_the_categories_are_confirmed():
    app = opened("iat")
    assert "**Flowers** shares a key with **Good**" in text(app)
    assert not app.tabs and not choices(app).categories
    press(app, "Swap the targets")
    assert "**Insects** shares a key with **Good**" in text(app)
    run(labelled(app.multiselect, "Second target (T2)").set_value(["Insects"]))
    assert labelled(app.button, "Yes, that is right").disabled
    run(labelled(app.multiselect, "First target (T1)").set_value(["Flowers"]))
    press(app, "Yes, that is right")
    assert "The association of Flowers with Good came into play" in text(app)


def test_every_tab_of_every_model_draws(confirmed):
    app = run(labelled(confirmed.selectbox, "Compare groups").set_value("group"))
    run(labelled(app.number_input, "Resamples for the intervals").set_value(100))
    for model, description in MODELS.items():
        press(app, description.name)
        assert ("reconstruction" in text(app)) == (model == "dam")
        for tab in [tab.label for tab in app.tabs][1:]:
            app.session_state[f"process_tab_{model}"] = tab
            assert not run(app).error


def test_an_unreadable_restriction_is_explained_and_not_saved(confirmed):
    def enter(restrictions):
        confirmed.session_state["process_tab_quad"] = "Tests"
        run(confirmed).text_input[0].set_value(restrictions)
        confirmed.session_state["process_tab_quad"] = "Tests"
        return run(confirmed)

    assert "not a restriction" in text(enter("X=1"))
    assert not choices(confirmed).restrictions
    assert choices(enter("AC1=AC2=0; D=0.9")).restrictions == {"quad": ("AC1=AC2=0", "D=0.9")}


def test_a_model_joins_the_outcomes_only_when_asked(confirmed):
    assert confirmed.session_state["carried"] == []
    app = run(confirmed.toggle[0].set_value(True))
    assert not press(app, "Diffusion").toggle[0].value
    assert run(app.toggle[0].set_value(True)).session_state["carried"] == ["quad", "diffusion"]


def test_a_single_category_iat_is_refused_the_four_category_models():
    app = opened("battery")
    run(app.selectbox(key="measure").select_index(1))
    assert "suit three of the six" in text(app)
    assert "standard IAT" in press(app, "Quad").error[0].value
