"""A prediction of a choice or a number."""

import re

import streamlit as st

from core.figures import outcomes as figures
from core.outcomes.people import KINDS, People
from core.outcomes.prediction import Prediction, outcome_levels
from core.reports.parts import prediction as wording
from core.reports.parts.hypotheses import sentences
from core.settings.hypotheses import PredictionChoices, Selection
from core.variables import MAX_GROUPS
from core.variables.versions import is_logged
from pages.hypotheses.editing import Editor
from pages.shared import selection, widgets
from pages.shared.widgets import including

_SELECTIONS: dict[Selection, str] = {"none": "Keep all", "forward": "Forward", "backward": "Backward"}
_LIKELY_OUTCOME = re.compile("choice|chose|outcome|behavio|vote|decision|scelta", re.IGNORECASE)


def usable(people: People) -> list[str]:
    """Variables that can be an outcome or a predictor; the likeliest outcome comes first."""
    sizes = people.frame[list(people.variables)].nunique()
    names = [name for name in people.variables if name in people.numeric or sizes[name] <= MAX_GROUPS]
    return sorted(
        names,
        key=lambda name: (
            sizes[name] < 2 or is_logged(name),
            not _LIKELY_OUTCOME.search(name),
            sizes[name] != 2,
        ),
    )


def show(editor: Editor[PredictionChoices]) -> None:
    top, chosen = st.container(), editor.hypothesis
    _controls(editor, editor.people, usable(editor.people), chosen)
    found = editor.analysis.predicted(chosen)
    said = sentences.statement(found)
    with top:
        widgets.headline(said.claim, said.evidence)
    widgets.notes(wording.prediction_notes(found))
    widgets.chart(
        figures.accuracy(found),
        f"predicting {found.outcome}",
        caption="A model flatters the sample it was fitted to. The cross-validated figure is for people it "
        "had not seen" + (", with the selection redone each time." if chosen.selection != "none" else "."),
    )
    widgets.apa_table(wording.comparison_table(found))
    if len(found.added):
        widgets.apa_table(wording.added_table(found))
    widgets.apa_table(wording.coefficient_table(found))
    if len(found.steps):
        with st.expander("The steps of the selection", type="compact"):
            widgets.apa_table(wording.steps_table(found))
    _one_model(found)


def _controls(
    shown: Editor[PredictionChoices], people: People, names: list[str], chosen: PredictionChoices
) -> None:
    def with_outcome(outcome: str) -> dict[str, object]:
        return {"event": None, "explicit": [name for name in chosen.explicit if str(name) != outcome]}

    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.selectbox(
            "Predict",
            including([*names, *people.scores], chosen.outcome),
            format_func=people.in_menu,
            width=200,
            **shown.bound("outcome", with_outcome),
        )
        if (outcome := str(chosen.outcome)) in people.frame and (levels := outcome_levels(people, outcome)):
            st.selectbox(
                "The odds of",
                including(levels, chosen.event),
                width=150,
                help="A positive coefficient makes this choice likelier than the rest.",
                **shown.bound("event", shown=chosen.event or levels[-1]),
            )
        st.multiselect(
            "Explicit measures",
            including((name for name in names if name != outcome), *chosen.explicit),
            format_func=people.in_menu,
            placeholder="None",
            help="They stay in every model, and a table shows what the implicit measures add to them.",
            **shown.bound("explicit"),
        )
        st.segmented_control(
            "Selection by AIC",
            list(_SELECTIONS),
            format_func=_SELECTIONS.__getitem__,
            required=True,
            help="**Forward** adds the most useful score while that improves the model. "
            "**Backward** starts from all and drops the least useful. Keep all to test a hypothesis.",
            **shown.bound("selection"),
        )
        with st.popover("Predictors", icon=":material/tune:"):
            _predictors(shown, people, names, chosen)


def _predictors(
    shown: Editor[PredictionChoices], people: People, names: list[str], chosen: PredictionChoices
) -> None:
    st.multiselect(
        "Predict from",
        including(people.kinds, *chosen.kinds),
        format_func=lambda kind: (KINDS | people.kinds).get(kind, kind),
        help="The first is your hypothesis, and any others are compared with it. D and the "
        "**differentials** are differences between the two conditions. **Mean latencies** and "
        "**components** are the two sides of those differences, each with a weight of its own. "
        "For all but D and latencies, switch on **Add model estimates to the menus**.",
        width=520,
        **shown.bound("sets", shown=chosen.kinds),
    )
    if len(shown.analysis.measures) > 1:
        st.multiselect(
            "Using the measures",
            including(shown.analysis.measures, *chosen.measures),
            placeholder="All",
            width=520,
            **shown.bound("measures"),
        )
    st.multiselect(
        "And one more model, of your own choice",
        including([*people.scores, *names], *chosen.own),
        format_func=people.in_menu,
        placeholder="None",
        width=520,
        **shown.bound("own"),
    )


def _one_model(found: Prediction) -> None:
    if found.main is None:
        return
    st.subheader("Who is predicted well?", anchor=False)
    models = {model.name: model for model in found.estimated[1:]}
    model = models[st.selectbox("Model", list(models), list(models).index(found.main.name), width=300)]
    selection.participants(
        figures.predicted(found, model),
        found.predicted(model),
        f"predicted {found.outcome}",
        key="hypotheses_participants",
        columns={"participant": "ID", "observed": "Observed", "predicted": "Predicted"},
    )
