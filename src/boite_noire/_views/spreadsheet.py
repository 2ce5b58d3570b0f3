"""Rows as CSV that spreadsheets open rightly with their default settings."""

import re
from collections.abc import Iterable, Sequence
from typing import TypeAlias

from boite_noire._base.language import Language
from boite_noire._views.judging import visible

MOST_ROWS = 1_048_575
"""Under its header, in Excel and LibreOffice."""

Cell: TypeAlias = str | float | None


def as_text(cell: str) -> str:
    """An apostrophe keeps a spreadsheet from seeing a formula, a number or a date.

    One also goes after each separator, since the spreadsheet may not split where we do.
    """
    cell = re.sub(r"""(^|[,;])(?=[\s"]*[=+\-@＝＋－＠])""", r"\1'", visible(cell))  # noqa: RUF001
    is_value = re.fullmatch(r"(?i)[\d\s.,:/%e+()$€-]+|true|false|vrai|faux", cell)
    return f"'{cell}" if is_value else cell


def spreadsheet(say: Language, heads: Sequence[str], rows: Iterable[Sequence[Cell]]) -> str:
    """`heads` are keys of the catalogues' `column` section. Others' text must be `as_text`."""
    separator, point = say("judge.separator"), say("number.point")

    def written(cell: Cell) -> str:
        text = f"{cell:.4f}".replace(".", point) if isinstance(cell, float) else str(cell)
        # LibreOffice splits at commas and semicolons alike, so the csv module quotes too little.
        is_plain = not ("," in text or ";" in text or '"' in text)
        return "" if cell is None else text if is_plain else '"' + text.replace('"', '""') + '"'

    header = [say(f"column.{head}").lower() for head in heads]
    return "".join(
        separator.join(map(written, row)) + "\n" for part in ([header], rows) for row in part
    )
