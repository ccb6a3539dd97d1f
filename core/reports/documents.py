"""A manuscript as one self-contained HTML page, or as a Word document in APA style."""

import base64
import io
from typing import TYPE_CHECKING, Any

from ..apa import numeric_columns, without_controls
from ..figures.static import figure_bytes
from ..figures.theme import Figure
from .manuscript import ASSETS, Chart, Manuscript, Runs, heading_runs, runs
from .tables import add_word_table, word_document

if TYPE_CHECKING:
    from docx.document import Document
    from docx.text.paragraph import Paragraph

_TEXT_WIDTH_INCHES, _MOST_HEIGHT_INCHES = 6.5, 7.5


def html_bytes(paper: Manuscript) -> bytes:
    from jinja2 import StrictUndefined, Template

    def image(figure: Figure) -> str:
        return base64.b64encode(figure_bytes(figure, "svg")).decode()

    source = (ASSETS / "report" / "report.html").read_text(encoding="utf-8")
    template = Template(source, autoescape=True, undefined=StrictUndefined)
    page = template.render(
        paper=paper, image=image, runs=runs, heading_runs=heading_runs, numeric_columns=numeric_columns
    )
    return str(page).encode()


def _write(paragraph: "Paragraph", pieces: Runs) -> "Paragraph":
    for text, italic in pieces:
        paragraph.add_run(without_controls(text)).italic = italic or None
    return paragraph


def _set_styles(document: "Document") -> None:
    """Twelve points, double spacing, bold black headings, and the page number at the top right."""
    from docx.enum.text import WD_ALIGN_PARAGRAPH
    from docx.oxml import parse_xml
    from docx.oxml.ns import nsdecls
    from docx.shared import Inches, Pt, RGBColor

    styles: Any = document.styles
    styles["Normal"].font.size = Pt(12)
    styles["Normal"].paragraph_format.line_spacing = 1
    for name in ("Body Text", "Heading 1", "Heading 2"):
        style = styles[name]
        style.element.remove(style.element.get_or_add_rPr())  # it names the theme's fonts and colours
        style.font.color.rgb, style.font.bold = RGBColor(0, 0, 0), name != "Body Text"
        style.paragraph_format.line_spacing = 2
        style.paragraph_format.space_before = style.paragraph_format.space_after = Pt(0)
    styles["Body Text"].paragraph_format.first_line_indent = Inches(0.5)
    styles["Heading 1"].paragraph_format.alignment = WD_ALIGN_PARAGRAPH.CENTER
    header = document.sections[0].header.paragraphs[0]
    header.alignment = WD_ALIGN_PARAGRAPH.RIGHT
    header._p.append(
        parse_xml(f'<w:fldSimple {nsdecls("w")} w:instr="PAGE"><w:r><w:t>1</w:t></w:r></w:fldSimple>')
    )


def _add_chart(document: "Document", chart: Chart, position: int) -> None:
    from docx.shared import Inches

    heading = document.add_paragraph()
    heading.add_run(f"Figure {position}\n").bold = True
    _write(heading, [(chart.title, True)]).paragraph_format.keep_with_next = True
    holder = document.add_paragraph()
    holder.paragraph_format.keep_with_next = bool(chart.note)
    picture = holder.add_run().add_picture(io.BytesIO(figure_bytes(chart.figure, "png", dpi=200)))
    scale = min(Inches(_TEXT_WIDTH_INCHES) / picture.width, Inches(_MOST_HEIGHT_INCHES) / picture.height)
    picture.width, picture.height = (Inches(side.inches * scale) for side in (picture.width, picture.height))
    if chart.note:
        _write(document.add_paragraph(), [("Note. ", True), *runs(chart.note)])


def word_bytes(paper: Manuscript) -> bytes:
    from docx.shared import Inches

    document, file = word_document(), io.BytesIO()
    _set_styles(document)
    _write(document.add_paragraph(style="Heading 1"), [(paper.title, False)])
    for block in paper.blocks:
        if block.table:
            add_word_table(document, block.table, block.number)
        elif block.chart:
            _add_chart(document, block.chart, block.number)
        elif block.kind == "heading":
            _write(document.add_paragraph(style=f"Heading {block.number}"), [(block.text, False)])
        else:
            _write(document.add_paragraph(style="Body Text"), runs(block.text))
    document.add_paragraph("References", "Heading 1").paragraph_format.page_break_before = True
    for reference in paper.references():
        hanging = _write(document.add_paragraph(style="Body Text"), reference).paragraph_format
        hanging.left_indent, hanging.first_line_indent = Inches(0.5), Inches(-0.5)
    document.save(file)
    return file.getvalue()
