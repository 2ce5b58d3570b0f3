"""A result's text as a web page."""

from html import escape

from boite_noire._base.language import Language


def as_web_page(text: str, say: Language) -> str:
    return (
        f'<!doctype html>\n<html lang="{say.code}">\n<meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width">\n<title>boite-noire</title>\n'
        f"<pre>\n{escape(text, quote=False)}</pre>\n</html>\n"
    )
