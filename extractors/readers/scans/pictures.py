"""A PNG or JPEG file, as a document of one page whose places count in pixels."""

import io
import warnings

from PIL import Image, ImageOps

from ....facts.document import Document
from ....facts.errors import DocumentError
from ..pdf.assembly import assemble
from ..pdf.pages import draft_page
from .recognition import recognise

MOST_PIXELS = 50_000_000
_SHORTEST_SIDE = 16


def read_picture(content: bytes) -> Document:
    """One without words is no failure: folders hold logos and photographs too."""
    picture = _opened(content)
    if min(picture.size) < _SHORTEST_SIDE or not (draft := draft_page(recognise(picture), 1)).has_text:
        return Document(format="picture", blocks=(), pages=1, unread_pages=(1,))
    draft.body, draft.head, draft.foot = [*draft.head, *draft.body, *draft.foot], [], []
    return assemble([draft]).model_copy(update={"format": "picture"})


def _opened(content: bytes) -> Image.Image:
    too_large = DocumentError(f"the picture has more than {MOST_PIXELS:,} pixels")
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(io.BytesIO(content)) as picture:
            if picture.width * picture.height > MOST_PIXELS:
                raise too_large
            shown = ImageOps.exif_transpose(picture).convert("RGBA")
    except Image.DecompressionBombError:
        raise too_large from None
    except (OSError, SyntaxError, ValueError) as error:
        raise DocumentError("the picture is damaged or cut off") from error
    return Image.alpha_composite(Image.new("RGBA", shown.size, "white"), shown)
