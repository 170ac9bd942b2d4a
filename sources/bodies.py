"""Reading a response's body within the limits, however well it is compressed."""

import zlib
from collections.abc import Iterable, Iterator

import httpx

from ..facts.errors import DocumentError
from ..facts.limits import Limits
from .files import too_large

GZIP_OR_ZLIB = zlib.MAX_WBITS | 32
PIECE_BYTES = 1 << 20


def inflated(chunks: Iterable[bytes]) -> Iterator[bytes]:
    """In pieces of bounded size. httpx's own decoder expands a whole chunk at once."""
    inflater = zlib.decompressobj(GZIP_OR_ZLIB)
    try:
        for chunk in chunks:
            while not inflater.eof and (piece := inflater.decompress(chunk, PIECE_BYTES)):
                yield piece
                chunk = inflater.unconsumed_tail
            if inflater.eof:
                return
    except zlib.error:
        raise DocumentError("the compressed response is damaged") from None
    raise DocumentError("the compressed response was cut off")


def capped(chunks: Iterable[bytes], limits: Limits) -> bytes:
    body = bytearray()
    for chunk in chunks:
        body += chunk
        if len(body) > limits.max_bytes:
            raise too_large(limits)
    return bytes(body)


def read_body(response: httpx.Response, limits: Limits) -> bytes:
    length = response.headers.get("content-length", "")
    if length.isdecimal() and int(length) > limits.max_bytes:
        raise too_large(limits)
    chunks = response.iter_raw()
    encoding = response.headers.get("content-encoding", "").strip().lower()
    if encoding in ("gzip", "x-gzip", "deflate"):
        chunks = inflated(chunks)
    elif "," in encoding or encoding in ("br", "zstd", "compress"):
        raise DocumentError(f"the response has the encoding {encoding!r}, which was not asked for")
    return capped(chunks, limits)
