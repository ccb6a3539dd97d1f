"""The process models as a part of the report. Each fit brings its own sentences and tables."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from ...analysis import Analysis
from ...text import in_words
from ..manuscript import Chart, Manuscript
from . import Folder, Part

if TYPE_CHECKING:
    from ...process import ProcessFit


def _says(paper: Manuscript, analysis: Analysis, fits: list[ProcessFit]) -> None:
    from ...figures.process import figures

    extra = paper.supplement
    extra.heading("Process Models (Exploratory)")
    told = set[str]()
    for fit in fits:
        extra.heading(f"{fit.title}: {fit.measure}", 3)
        if (method := f"The analysis followed {in_words(fit.references)}. {fit.method}") not in told:
            told.add(method)
            extra.add(method)
        charts = [Chart(title, figure) for title, figure in figures(fit).items()]
        extra.add(fit.headline, fit.detail, *fit.published, *charts)
        paper.notes += [f"{fit.title} of {fit.measure}: {note}" for note in fit.notes]


def _tabulates(analysis: Analysis, fits: list[ProcessFit]) -> Iterator[Folder]:
    for fit in fits:
        place, name = (
            analysis.measures.index(fit.measure) + 1,
            re.sub(r"[^A-Za-z0-9]+", "_", fit.measure)[:40],
        )
        yield Folder(
            fit.tables, f"results/{fit.model}_{place}_{name}/", "codebook_process", meanings=fit.person_labels
        )


PART = Part(
    title="Process models",
    has_choices=lambda settings: any(settings.process.models.values()),
    computes=Analysis.chosen_processes,
    says=_says,
    tabulates=_tabulates,
)
