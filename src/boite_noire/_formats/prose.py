"""Tell prose from data. A line that may be mistyped data is no prose, so it is never skipped."""

import re

from boite_noire._base.errors import bad_input
from boite_noire._formats.lines import Line, Skipped
from boite_noire._formats.words import pattern, plain, shape_of

DATE = re.compile(
    r"\b(?:\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{4}|\d\d?/\d\d?/\d\d|20\d\d)(?!\d)"
)
TIME = re.compile(r"(?<!\d)\d\d?[:h]\d\d(?::\d\d)?\b")
# These two are searched in a line's shape.
LIKE_A_CELL = re.compile("^>*N|N.*N")
LIKE_A_SHOT = re.compile(
    r"^>*N|N.*[NAaRr]|N[Xx]|^(?:[EeS]+|X)\??N|^f*S\?f*X|^[^n]*n(?:x?n|.*[XAR])"
    r"|[LDTB]\??[LDTBNAaRr]|[LDTB]\?[Xx>]+[LDTB]|(?:fa|(?<![ar]))[AR]$|^[ar]+$"
)
SHORT_PAIR = re.compile(r"\W*\w{1,3}\W+\w+\W*")
TABLE_ROW = re.compile(r"""[^\s,;|"][ "]*(?:[;\t|]|,(?! ))[ "]*[^\s,;|"]|^\W*\w+\W+\w+\W*$""")


def undated(text: str) -> str:
    """A title may hold a date, whose numbers must not be taken for ports or cells."""
    return TIME.sub(" ", DATE.sub(" ", text)) if DATE.search(text) else text


def is_prose(text: str, data: re.Pattern[str] = LIKE_A_SHOT, below: bool = False) -> bool:
    """`below` the data, a line that is laid out like it is taken for a damaged one."""
    shape = re.sub("tN(?![NAaRr])", "t", shape_of(plain(text := undated(text)))[0])
    if data.search(shape) or re.fullmatch(r"\W*+\d[\W\d]*", text):
        return False
    if below and shape[:1] != "t" and (row := TABLE_ROW.search(text)):
        return not re.search("[,;\t|]", row[0].replace(", ", "")) and shape[-1:] not in "Nar"
    return not (SHORT_PAIR.fullmatch(text) and re.search("[Nar]$", shape))


def check_prose(line: Line, text: str) -> None:
    """Refuse a line whose plain `text` would have the data read in another way."""
    text = pattern(r"\b<our_numbering>").sub("", text)
    if pattern(r"\b<other_numbering>").search(text) or (
        pattern(r"\b<numbering>").search(text)
        and pattern(r"\b(<right bottom>|0\b|zero)").search(text)
    ):
        raise line.refused(bad_input("numbering", text=line.shown))
    if pattern(r"\W*<rules> ?[:=]").match(text):
        raise line.refused(bad_input("setting_text", text=line.shown))
    shape = shape_of(text)[0]
    half_a_header = pattern(r"\W*(?:(?:<exit>|s)\W?[,;|]\W*\w+|\w+\W?[,;|]\W*<entry>)\W*$")
    if re.match("[^XE]*X.*E|SE$", shape) or half_a_header.match(text):
        raise line.refused(bad_input("shot_columns", text=line.shown))
    if re.match("[^CW]*C.*W", shape):
        raise line.refused(bad_input("cell_columns", text=line.shown))


def set_aside(line: Line, skipped: Skipped) -> None:
    """Pass over a line of prose, and mention it if it may matter."""
    check_prose(line, plain(line.text))
    telling = r"\d|\b<rules classic left-turn balls exit left right top bottom>|^\W*[xy]\W+[xy]\W*$"
    if pattern(telling).search(plain(undated(line.text))):
        skipped(line)
