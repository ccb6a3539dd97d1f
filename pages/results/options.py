"""The choices that change the scores: the algorithm and the exclusion rules."""

import streamlit as st

from core.scoring import ALGORITHMS, algorithm_for, errors_corrected, offered_algorithms, valid_algorithms
from core.scoring.sittings import sittings_with
from core.settings import Measure
from core.study import Study
from pages.shared import session, widgets
from pages.shared.widgets import escape

_ALGORITHM_HELP = """
**D1** is the usual choice when participants had to correct their errors, and **D4** when they did not.
**m1 to m8** put IATs and SC-IATs on one footing. Those ending in **SWND** resist outliers.
The sittings of one task share it.
Choose before you look at the results; the *Algorithms* tab shows how much it matters.
"""


def algorithm(study: Study, measure: Measure) -> None:
    scoring = study.settings.scoring
    current = algorithm_for(measure, scoring)

    def save(name: str) -> None:
        # Sittings that were scored differently could not be compared.
        known = errors_corrected(measure, scoring)
        alike = [m for m in sittings_with(measure, study.settings) if errors_corrected(m, scoring) == known]
        # Where only the old algorithm's name said whether errors were corrected, the new must not unsay it.
        answered = [
            each.replace(errors_corrected=known) if each in alike else each for each in study.measures
        ]
        session.choose("mapping", measures=answered)
        session.choose("scoring", algorithms=scoring.algorithms | {each.name: name for each in alike})

    names = [each.name for each in offered_algorithms(measure, study.settings)]
    st.selectbox(
        "Algorithm",
        names,
        format_func=lambda name: ALGORITHMS[name].gist,
        help=f"**{current.name}** ({current.source}). {current.describe()}\n{_ALGORITHM_HELP}",
        width=340,
        **widgets.bound(f"algorithm_{measure.name}", current.name, save),
    )


def exclusion_rules(study: Study, title: str = "Exclusion rules") -> None:
    scoring = study.settings.scoring
    with st.popover(title, icon=":material/rule:"):
        st.toggle(
            "Exclude fast responders",
            **session.setting("scoring.exclude_fast"),
        )
        st.caption(
            "More than 10% of their trials are under 300 ms. This rule is part of the standard D score."
        )
        st.toggle(
            "Exclude participants with many errors",
            **session.setting("scoring.exclude_errors"),
        )
        st.number_input(
            "Many errors: more than this percentage in either condition",
            min_value=0.0,
            max_value=100.0,
            step=5.0,
            format="%g",
            **widgets.bound(
                "max_error_rate",
                round(100 * scoring.max_error_rate, 8),
                lambda percentage: session.choose("scoring", max_error_rate=round(percentage / 100, 10)),
            ),
        )
        st.caption("They are flagged either way. The rules apply to every measure and every page.")


def cautions(study: Study, measure: Measure) -> None:
    """What would mislead a reader who did not know it."""
    scoring = study.settings.scoring
    current = algorithm_for(measure, scoring)
    if current not in valid_algorithms(measure, scoring):
        uncorrected = measure.kind in current.kinds and not errors_corrected(measure, scoring)
        why = (
            "needs latencies that include the correction of errors" if uncorrected else "is for another task"
        )
        st.warning(f"{current.name} does not suit this measure: it {why}. Choose another algorithm.")
    if scoring.dropped_stimuli:
        st.caption(escape(f"Stimuli left out of every score: {', '.join(scoring.dropped_stimuli)}."))
    if study.notes:
        with st.expander(f"Notes on the data ({len(study.notes)})", type="compact"):
            st.markdown("\n".join(f"- {escape(note)}" for note in study.notes))
