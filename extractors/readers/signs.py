"""What the readers drop from the text, and what still tells who wrote it: trademark signs and links."""

import re

from ...facts.document import Document

MOST_SIGNS = 1000

_TRADEMARK = re.compile(
    r"(?<!\w)(\w{1,40}) ?(?:<sup>)?(?:[™®]|&trade;|&reg;|\(TM\)|(?<=<sup>)TM|(?<=\w)\(R\))"
)
_LINK = re.compile(
    r"""(?:<a\s[^<>]{0,300}?href=["']?|\]\(|\s<(?=http))(?:https?://([\w.-]+)|(?=[\w./])(?![^\s"')]*\.(?:png|jpe?g|svg|gif|webp)))"""
    r"|[:{](?:ref|doc)[:}]`"
)


def with_signs(document: Document, source: str) -> Document:
    trademarks = tuple(_TRADEMARK.findall(source)[:MOST_SIGNS])
    links = tuple(host.lower() for host in _LINK.findall(source)[:MOST_SIGNS])
    return document.model_copy(update={"trademarks": trademarks, "links": links})
