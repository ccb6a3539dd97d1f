"""The report: what it says, in order, and the file that it becomes."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from ..analysis import Analysis, analysis_of
from ..analysis.results import EVERYTHING, attempt, result
from ..errors import InputError
from ..progress import Progress, silent
from ..references import bibtex, ris
from ..settings.outcomes import PartName
from ..study import Study
from .deposit import deposit_bytes
from .documents import html_bytes, word_bytes
from .manuscript import Manuscript
from .parts import Folder, Part, chosen_parts, in_order, part, scores
from .publication import analysed_people, for_publication

KINDS = ("html", "docx", "zip", "bib", "ris")


@dataclass(frozen=True)
class Report:
    paper: Manuscript
    parts: list[tuple[Part[Any], list[Any]]]  # those that have results, with them
    notes: tuple[
        str, ...
    ]  # for the author. They may quote the data, so they are in no file that is published.
    analysis: Analysis  # as it is published


def _as_reported(analysis: Analysis) -> Analysis:
    """Without the choices of the parts that are left out. There is no report without scores."""
    analysis.check_pooling()
    names = chosen_parts(analysis.settings)
    return analysis.with_settings(outcomes=analysis.settings.outcomes.only(names).replace(report=names))


@result(*EVERYTHING, keep=1)
def write_report(analysis: Analysis) -> Report:
    """A part that cannot be computed becomes a note."""
    private, study, names = _as_reported(analysis), analysis.study, chosen_parts(analysis.settings)
    analysis, notes, parts = for_publication(private), list[str](), []
    for each in map(part, in_order(names)):
        results = (attempt(what, work, notes) for what, work in each.computes(analysis).items())
        if found := [one for one in results if one is not None]:
            parts.append((each, found))
    if people := analysed_people(analysis):
        notes += [*private.variables().notes, *people.notes]

    analysis.progress(1, "Writing the report")
    paper = Manuscript("Method and Results")
    paper.blocks.heading("Method", 1)
    for each, found in parts:
        each.method(paper, analysis, found)
    paper.blocks.heading("Results", 1)
    for each, found in parts:
        each.says(paper, analysis, found)
    if all(each is not part("hypotheses") for each, _ in parts):
        scores.mean_effects(paper, analysis)
    return Report(paper, parts, tuple(dict.fromkeys((*study.notes, *notes, *paper.notes))), analysis)


def _folders(report: Report) -> list[Folder]:
    folders = [folder for each, found in report.parts for folder in each.tabulates(report.analysis, found)]
    if people := analysed_people(report.analysis):
        meanings = {column: score.label for column, score in people.scores.items()}
        meanings |= dict.fromkeys(people.variables, "A participant variable")
        folders.append(Folder({"people": people.table}, meanings=meanings))
    return folders


def report_bytes(
    study: Study | Analysis,
    kind: str = "html",
    parts: Sequence[PartName] | None = None,
    progress: Progress = silent,
) -> bytes:
    """A report in APA style as "html" or "docx", a "zip" to deposit, or its references as "bib" or "ris".

    It is a short paper and then a supplement. `parts` says what it covers besides the sample and the scores;
    by default, reliability, robustness and whatever else the study's settings have chosen.

    >>> study = core.load(core.simulate(participants=20, seed=1), algorithm="D1")
    >>> b"the D1 algorithm" in core.report_bytes(study, "html", parts=["reliability"])
    True
    """
    analysis = analysis_of(study, progress)
    analysis = analysis.with_settings(outcomes=analysis.settings.outcomes.given(report=parts))
    kind = kind.lower().removeprefix(".")
    if kind not in KINDS:
        raise InputError(
            f'A report cannot be saved as "{kind}".',
            "Use a name that ends in .html, .docx or .zip; or .bib or .ris for its references.",
        )
    report = write_report(analysis)
    paper = report.paper
    if kind == "zip":
        return deposit_bytes(analysis, _folders(report), html_bytes(paper))
    if kind in ("bib", "ris"):
        return (bibtex if kind == "bib" else ris)(paper.works()).encode()
    return word_bytes(paper) if kind == "docx" else html_bytes(paper)
