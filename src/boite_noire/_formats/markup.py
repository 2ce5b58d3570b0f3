"""The text of a web page, such as a learning platform keeps for an answer typed online."""

from html.parser import HTMLParser
from pathlib import PurePath

from boite_noire._formats.files import tidy

LINES = {"p", "div", "li", "tr", "pre", "table", "h1", "h2", "h3", "h4", "h5", "h6"}
UNSEEN = {"script", "style", "title"}


class Page(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.pieces, self._inside = ["\n"], set[str]()

    def handle_starttag(self, tag: str, _: object) -> None:
        self._inside.add(tag)
        if tag == "br":
            self.pieces.append("\n")
        self._end_line(tag)
        self.pieces += ["|"] * (tag == "tr")

    def handle_endtag(self, tag: str) -> None:
        self._inside -= {tag, "th"} if tag == "td" else {tag}
        self.pieces += [" |"] * (tag in ("td", "th"))
        self._end_line(tag)

    def _end_line(self, tag: str) -> None:
        in_cell = tag != "tr" and self._inside & {"td", "th"}
        if tag in LINES and not in_cell and not self.pieces[-1].endswith("\n"):
            self.pieces.append("\n")

    def handle_data(self, data: str) -> None:
        if "pre" not in self._inside:
            data = (
                data.strip("\n").replace("\n", " ")
                if data.strip(" \t\n") or "\n" not in data
                else ""
            )
        if data and not self._inside & UNSEEN:
            self.pieces.append(data)


def text_of_file(name: str, text: str) -> str:
    """Without the markup, if the name is that of a web page."""
    if PurePath(name).suffix.lower() not in (".html", ".htm"):
        return text
    page = Page()
    page.feed(text)
    page.close()
    return tidy("".join(page.pieces[1:]).replace("\xa0", " "))
