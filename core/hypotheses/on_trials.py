"""A hypothesis about D, tested on the trials with participants and stimuli both random.

Each term becomes its interaction with the pairing. It agrees with lmerTest's
`y ~ pairing * design + (0 + pairing:sitting | participant) + (0 + pairing | stimulus)`, with `REML = FALSE`.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from .. import mixed
from ..errors import InputError
from ..models.catalogue import EFFECT_WEIGHTS, Response, models_for
from ..models.data import ModelData, combine, measure_data
from ..models.fitted_model import attempt, singularity
from ..progress import Progress
from ..reprs import brief
from ..settings.columns import ScoreKey
from ..settings.hypotheses import Association, Comparison, Hypothesis
from ..study import Study
from .comparing import Compared
from .layout import term_name


@dataclass(frozen=True)
class OnTrials:
    response: Response
    tests: pd.DataFrame  # term, f, df1, df2, p
    focus: str
    effect: (
        mixed.Contrast | None
    )  # with the sign of D, in log seconds or log-odds, if the focus is one contrast
    trials: int
    stimuli: int  # 0 where the data do not name them
    singular: str

    __repr__ = brief

    @property
    def test(self) -> pd.Series[float]:
        own: pd.DataFrame = self.tests[self.tests["term"] == self.focus]
        return own.iloc[0]


def about_d(hypothesis: Hypothesis) -> Comparison | None:
    """The hypothesis as a comparison of D scores, if it is one. A correlation is a slope."""
    if isinstance(hypothesis, Association):
        d, other = sorted(hypothesis.columns, key=lambda column: not _is_d(column))
        hypothesis = Comparison(outcomes=(d,), covariates=(other,))
    if isinstance(hypothesis, Comparison) and all(map(_is_d, hypothesis.outcomes)) and not hypothesis.against:
        return hypothesis
    return None


def _is_d(column: ScoreKey | str) -> bool:
    return isinstance(column, ScoreKey) and column.name == "d"


def measures_of(comparison: Comparison) -> list[str]:
    return [each.measure for each in comparison.outcomes if isinstance(each, ScoreKey)]


def trials_of(study: Study, found: Compared) -> ModelData:
    """Of the same people as the test on their scores."""
    parts = [measure_data(study, study.measure(name)) for name in measures_of(found.hypothesis)]
    data = combine(parts) if len(parts) > 1 else parts[0]
    return data.take(data.participant.labels.isin(found.data.participants)[data.participant.code])


def on_trials(data: ModelData, found: Compared, response: Response, progress: Progress) -> OnTrials:
    layout, sittings = found.layout, len(found.layout.sittings)
    between = layout.matrix[found.data.participants.get_indexer(data.participant.labels)]
    rows = tuple(range(2 * sittings))
    structure = mixed.Structure(rows, rows, (0, 1) * sittings if data.stimulus else None)
    model = models_for(sittings, bool(data.stimulus))[-1]
    fit, problem = attempt(
        data, data.cells(response, group=between), model, structure, progress, small_sample=True
    )
    if fit is None:
        raise InputError(f"The trials’ {response} cannot be modelled: {problem}.")
    pairing, tests = np.array(EFFECT_WEIGHTS[response]), []
    for term in found.terms:
        columns, within = layout.hypothesis(term)
        weights = np.kron(np.kron(within, pairing), columns)
        f, df, p = fit.joint_test(np.asarray(weights, dtype=float))
        tests.append({"term": term_name(term), "f": f, "df1": len(weights), "df2": df, "p": p})
    effect = None
    if (place := layout.single_contrast(found.focus)) is not None:
        columns, within = layout.weights(place)
        effect = fit.contrast(np.kron(np.kron(within, pairing), columns))
    stimuli = len(data.stimulus.labels) if data.stimulus else 0
    return OnTrials(
        response,
        pd.DataFrame(tests),
        term_name(found.focus),
        effect,
        len(data.row),
        stimuli,
        singularity(fit),
    )
