import io
import zipfile

import pytest
from office_files import deck_file, saved, word_file, workbook
from reading import VOCABULARY, line

from specproof.extractors import extract
from specproof.extractors.readers import read
from specproof.facts.errors import DocumentError
from specproof.facts.limits import Limits

COMPOUND_FILE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(504)


def zipped(**members):
    target = io.BytesIO()
    with zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return target.getvalue()


@pytest.mark.parametrize(
    ("make", "place"),
    [(workbook, "sheet Specs, cell C4"), (word_file, "table 1, row 4"), (deck_file, "slide 2")],
)
def test_each_kind_gives_claims_with_their_place_whatever_its_name(make, place):
    claims = extract(saved(make()), "download", VOCABULARY, Limits()).claims
    assert len(claims) == 6
    assert {line(claim): claim.evidence.place for claim in claims}["QX200: power = 700 W"] == place


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (COMPOUND_FILE, "old binary Office file .* save it as XLSX"),
        (
            COMPOUND_FILE + "EncryptedPackage".encode("utf-16-le"),
            "encrypted: save a copy without its password",
        ),
        (saved(workbook())[:-200], "damaged or cut off"),
        (zipped(**{"content.xml": ""}), "OpenDocument file: save it as XLSX"),
        (zipped(readme=""), "ZIP archive; unpack it"),
    ],
    ids=["old", "encrypted", "cut", "open-document", "archive"],
)
def test_an_unusable_file_is_refused_with_its_remedy(content, message):
    with pytest.raises(DocumentError, match=message):
        read(content, "file.xlsx", Limits())


def test_the_size_limit_holds_for_the_unzipped_file():
    with pytest.raises(DocumentError, match=r"1 MB after decompression .*max_megabytes"):
        read(zipped(sheet=" " * 2_000_000), "file.xlsx", Limits(max_megabytes=1))
