"""Inline tags in a segment's text.

A tag stands in the text as a numbered marker: `⟦1⟧` opens a pair, `⟦/1⟧` closes it and `⟦2/⟧` stands alone.
So a text is always a plain string, which replays, compares and exports like any other, and the markup
itself stays in the document. Markers are not text: measures remove them first.
"""

import re

MARKER = re.compile(r"⟦(?:/[0-9]+|[0-9]+/?)⟧")


def without_tags(text: str) -> str:
    return MARKER.sub("", text) if "⟦" in text else text
