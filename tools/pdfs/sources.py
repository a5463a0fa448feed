"""A sample written as LaTeX, as HTML or as an OpenDocument text."""

import re

from tools.pdfs.samples import RUNNING_HEADER, Code, Sample, Table

_RAISED = re.compile(r"\^(\d+)")
_ALIGNMENTS = {"l": "left", "p": "left", "c": "center", "r": "right"}
_NAMESPACES = {
    "office": "office",
    "style": "style",
    "text": "text",
    "table": "table",
    "fo": "xsl-fo-compatible",
}


def as_latex(sample: Sample) -> str:
    parts = [
        rf"\documentclass[a4paper{',twocolumn' * sample.two_columns}]{{article}}\usepackage{{booktabs}}",
        rf"\pagestyle{{myheadings}}\markright{{{RUNNING_HEADER}}}\begin{{document}}",
    ]
    for block in sample.blocks:
        if isinstance(block, Table):
            parts.append(_latex_table(block))
        elif isinstance(block, Code):
            parts.append("\n".join([r"\begin{verbatim}", *block.lines, r"\end{verbatim}"]))
        else:
            parts.append(_RAISED.sub(r"\\textsuperscript{\1}", block))
    return "\n\n".join([*parts, r"\end{document}"])


def _latex_table(table: Table) -> str:
    bar = "|" * (table.rules == "grid")
    columns = bar + "".join(kind.replace("p", "p{45mm}") + bar for kind in table.columns)
    header, *body = (" & ".join(row) + r" \\ " for row in table.rows)
    if table.rules == "header":
        rows = rf"\toprule {header}\midrule {''.join(body)}\bottomrule"
    else:
        rows = ("" if table.rules == "none" else r"\hline ").join(["", header, *body, ""])
    return rf"\begin{{center}}\begin{{tabular}}{{{columns}}}{rows}\end{{tabular}}\end{{center}}"


def as_html(sample: Sample) -> str:
    parts = []
    for block in sample.blocks:
        if isinstance(block, Table):
            parts.append(_html_table(block))
        elif isinstance(block, Code):
            parts.append("<pre>" + "\n".join(block.lines) + "</pre>")
        else:
            parts.append('<p align="justify">' + _RAISED.sub(r"<sup>\1</sup>", block) + "</p>")
    margins = f'@top-left {{content: "{RUNNING_HEADER}"}} @bottom-center {{content: counter(page)}}'
    columns = "columns: 2; column-gap: 8mm" * sample.two_columns
    style = f"@page {{margin: 25mm; {margins}}} body {{font-size: 10pt; {columns}}}"
    return f'<!doctype html><html lang="en"><meta charset="utf-8"><style>{style}</style>{"".join(parts)}</html>'


def _border(table: Table, row_number: int) -> str:
    """The name of the border that a row's cells have, which is the same in CSS and in OpenDocument."""
    is_underlined = table.rules == "rows" or (table.rules == "header" and not row_number)
    return "border" if table.rules == "grid" else "border-bottom" if is_underlined else "none"


def _html_table(table: Table) -> str:
    rows = []
    for number, row in enumerate(table.rows):
        tag = "td" if number else "th"
        style = f"{_border(table, number)}: 1px solid black; padding: 2px 8px"
        cells = (
            f'<{tag} align="{_ALIGNMENTS[kind]}" style="{style}"{" width=200" * (kind == "p")}>{text}</{tag}>'
            for kind, text in zip(table.columns, row, strict=True)
        )
        rows.append(f"<tr>{''.join(cells)}</tr>")
    return f'<table style="border-collapse: collapse; margin: 12px 0">{"".join(rows)}</table>'


def as_opendocument(sample: Sample) -> str:
    parts = []
    for block in sample.blocks:
        if isinstance(block, Table):
            parts.append(_opendocument_table(block))
        elif isinstance(block, Code):
            spaced = (re.sub("  +", lambda gap: f'<text:s text:c="{len(gap[0])}"/>', line) for line in block.lines)
            parts.append(_paragraph("code", "<text:line-break/>".join(spaced)))
        else:
            parts.append(_paragraph("body", _RAISED.sub(r'<text:span text:style-name="raised">\1</text:span>', block)))
    names = (f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{path}:1.0"' for name, path in _NAMESPACES.items())
    return f"""<?xml version="1.0" encoding="UTF-8"?>
<office:document {" ".join(names)} office:version="1.3" office:mimetype="application/vnd.oasis.opendocument.text">
<office:automatic-styles>{_opendocument_styles()}
<style:page-layout style:name="page">
<style:page-layout-properties fo:page-width="21cm" fo:page-height="29.7cm" fo:margin="2cm">
<style:columns fo:column-count="{1 + sample.two_columns}" fo:column-gap="8mm"/></style:page-layout-properties>
<style:header-style><style:header-footer-properties fo:margin-bottom="5mm"/></style:header-style>
<style:footer-style><style:header-footer-properties fo:margin-top="5mm"/></style:footer-style>
</style:page-layout></office:automatic-styles>
<office:master-styles><style:master-page style:name="Standard" style:page-layout-name="page">
<style:header><text:p>{RUNNING_HEADER}</text:p></style:header>
<style:footer><text:p>Page <text:page-number/></text:p></style:footer></style:master-page></office:master-styles>
<office:body><office:text>{"".join(parts)}</office:text></office:body></office:document>"""


def _opendocument_styles() -> str:
    spaced = 'fo:margin-top="2.5mm" fo:margin-bottom="2.5mm"'
    styles = [
        ("body", "paragraph", "paragraph", spaced),
        ("code", "paragraph", "text", 'fo:font-family="Liberation Mono" fo:font-size="10pt"'),
        ("raised", "text", "text", 'style:text-position="super 58%"'),
        *((kind, "paragraph", "paragraph", f'fo:text-align="{side}"') for kind, side in _ALIGNMENTS.items()),
        # This is Writer's own padding for a new table.
        ("none", "table-cell", "table-cell", 'fo:padding="0.097cm"'),
        *(
            (border, "table-cell", "table-cell", f'fo:padding="0.097cm" fo:{border}="0.5pt solid #000000"')
            for border in ("border", "border-bottom")
        ),
    ]
    return "".join(
        f'<style:style style:name="{name}" style:family="{family}"><style:{part}-properties {values}/></style:style>'
        for name, family, part, values in styles
    )


def _paragraph(style: str, text: str) -> str:
    return f'<text:p text:style-name="{style}">{text}</text:p>'


def _opendocument_table(table: Table) -> str:
    rows = []
    for number, row in enumerate(table.rows):
        start = f'<table:table-cell table:style-name="{_border(table, number)}">'
        cells = (f"{start}{_paragraph(*cell)}</table:table-cell>" for cell in zip(table.columns, row, strict=True))
        rows.append(f"<table:table-row>{''.join(cells)}</table:table-row>")
    columns = f'<table:table-column table:number-columns-repeated="{len(table.columns)}"/>'
    return f"<table:table>{columns}{''.join(rows)}</table:table>"
