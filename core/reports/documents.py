"""A manuscript as one self-contained HTML page, or as a Word document in APA style."""

import base64
from collections.abc import Iterable
from typing import TYPE_CHECKING

from ..apa import numeric_columns
from ..figures.theme import Figure
from .manuscript import ASSETS, Element, Manuscript
from .spans import heading_spans, spans

if TYPE_CHECKING:
    from .word import WordDocument

_SUPPLEMENT = "Supplementary Material"


def _picture(figure: Figure, kind: str, dpi: int = 300) -> bytes:
    from ..figures.static import figure_bytes  # matplotlib is slow to load

    return figure_bytes(figure, kind, dpi)


def html_bytes(paper: Manuscript) -> bytes:
    from jinja2 import StrictUndefined, Template

    def image(figure: Figure) -> str:
        return base64.b64encode(_picture(figure, "svg")).decode()

    source = (ASSETS / "report" / "report.html").read_text(encoding="utf-8")
    page = Template(source, autoescape=True, undefined=StrictUndefined).render(
        paper=paper,
        references=paper.references(),
        supplement_title=_SUPPLEMENT,
        image=image,
        spans=spans,
        heading_spans=heading_spans,
        numeric_columns=numeric_columns,
    )
    return str(page).encode()


def _write(document: WordDocument, blocks: Iterable[Element]) -> None:
    for block in blocks:
        if block.table:
            document.table(block.label, block.table)
        elif chart := block.chart:
            document.figure(block.label, chart.title, _picture(chart.figure, "png", dpi=200), chart.note)
        elif block.kind == "heading":
            document.heading(block.text, block.number)
        else:
            document.paragraph(block.text)


def word_bytes(paper: Manuscript) -> bytes:
    from .word import WordDocument

    document, references = WordDocument(paper.title), paper.references()
    document.heading(paper.title, 1)
    _write(document, paper.blocks)
    if references:
        document.heading("References", 1, new_page=bool(paper.blocks))
        for reference in references:
            document.reference(reference)
    if paper.supplement:
        document.heading(_SUPPLEMENT, 1, new_page=bool(paper.blocks or references))
        _write(document, paper.supplement)
    return document.to_bytes()
