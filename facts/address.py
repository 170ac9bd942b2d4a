"""An address that may hold a secret. It prints without the secret, and only `revealed` gives it out."""

import re
from collections.abc import Callable, Mapping
from typing import Any
from urllib.parse import quote, unquote, unquote_plus

from pydantic_core import core_schema

from .errors import DocumentError

HIDDEN = "***"
SHORTEST_SECRET = 6
"""A shorter value would be found all over a text."""
SHORTEST_KEY = 16

_VARIABLE = re.compile(r"\$(?:([A-Z_][A-Z0-9_]*)|\{([A-Za-z_]\w*)\})")
_USER = re.compile(r"(?<=://)([^/?#\s]+)(?=@)")
_PARAMETER = re.compile(r"(?<=[?&;#])([^=?&;#/\s]{1,100})=((?:[^?&;#\s]|\?(?![\w-]+=))+)")
_IN_TEXT = re.compile(r"""[a-z]{1,12}://[^\s"<>]*[^\s"<>'.,:)]""", re.IGNORECASE)
_SECRET_NAME = re.compile(
    r"token|secret|passw|credential|signature|session|api.?key|access.?key|auth.?key|subscription.?key|jwt"
    r"|^x-(?:amz|goog)-|^(?:auth|authorization|bearer|pass|pwd|sig|hmac|expires|policy|key-pair-id|phpsessid)$",
    re.IGNORECASE,
)
_KEY_NAME = re.compile(r"key$|^(?:code|sid|ticket)$", re.IGNORECASE)
"""These name a product as often as a secret, and then their value is short."""
_TRACKING = re.compile(
    r"(?:utm_\w*|(?:fb|g|d|ms|tw|tt|y)cl[ik]+d|[gw]braid|mc_[ce]id|_ga|_gl|_hs\w+|mkt_tok|ncid|igshid)=",
    re.IGNORECASE,
)

Secrets = Mapping[str, str]


def is_address(location: str) -> bool:
    return location.lower().startswith(("http://", "https://")) or bool(_VARIABLE.fullmatch(location))


def _is_secret(name: str, value: str) -> bool:
    is_key = _KEY_NAME.search(name) and len(value) >= SHORTEST_KEY
    return bool(_SECRET_NAME.search(name) or is_key or _VARIABLE.search(value))


def _with_secrets(address: str, user: Callable[[str], str], parameter: Callable[[str, str], str]) -> str:
    """Replaces the user with their password, and each secret parameter's value."""
    if "://" not in address:
        return address

    def each(match: re.Match[str]) -> str:
        return f"{match[1]}={parameter(match[1], match[2])}" if _is_secret(match[1], match[2]) else match[0]

    is_login_name = address.startswith("ssh://")
    address = _USER.sub(lambda m: m[0] if is_login_name and ":" not in m[0] else user(m[0]), address, 1)
    return _PARAMETER.sub(each, address)


def untracked(address: str) -> str:
    """Without the parameters that only tell a site where its visitor came from."""
    page, _, query = address.partition("?")
    if "://" not in page or not _TRACKING.search(query):
        return address
    kept = "&".join(parameter for parameter in query.split("&") if not _TRACKING.match(parameter))
    return f"{page}?{kept}" if kept else page


def redacted(address: str) -> str:
    """How an address is printed and logged. It stays the same when a token is renewed."""
    return _with_secrets(untracked(address), lambda user: HIDDEN, _hidden)


def _hidden(name: str, value: str) -> str:
    return value if value.startswith(HIDDEN) else HIDDEN


def redacted_text(text: str) -> str:
    return _IN_TEXT.sub(lambda match: redacted(match[0]), text) if "://" in text else text


def variables_in(text: str) -> list[str]:
    return [plain or braced for plain, braced in _VARIABLE.findall(text)]


def expanded(text: str, secrets: Secrets, encode: Callable[[str], str] = str) -> str:
    """With each `$NAME` replaced. Only what the user wrote may be expanded, and never a document's link."""
    if unset := [name for name in variables_in(text) if not secrets.get(name)]:
        raise DocumentError(f"the variable ${unset[0]} is not set, in the environment or in secrets.toml")
    return _VARIABLE.sub(lambda match: encode(secrets[match[1] or match[2]]), text)


class Address:
    """A source's address or path as the user wrote it, perhaps with `$NAME` for a secret."""

    __slots__ = ("written",)

    def __init__(self, written: str) -> None:
        self.written = written

    def __str__(self) -> str:
        return redacted(self.written)

    def __repr__(self) -> str:
        return f"Address({str(self)!r})"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Address) and other.written == self.written

    def __hash__(self) -> int:
        return hash(self.written)

    @classmethod
    def __get_pydantic_core_schema__(cls, source: Any, handler: Any) -> core_schema.CoreSchema:
        text = core_schema.no_info_after_validator_function(cls, core_schema.str_schema())
        return core_schema.no_info_before_validator_function(
            lambda value: value.written if isinstance(value, cls) else value,
            text,
            serialization=core_schema.plain_serializer_function_ser_schema(str),
        )

    @property
    def is_web(self) -> bool:
        return is_address(self.written)

    @property
    def has_secret(self) -> bool:
        return bool(variables_in(self.written) or self.separated("")[1])

    def revealed(self, secrets: Secrets) -> str:
        """For a request. In a path, a `$` before a name that is not set is the site's own."""

        def filled(text: str) -> str:
            return expanded(text, secrets, lambda value: quote(value, safe=""))

        if _VARIABLE.fullmatch(self.written):
            return expanded(self.written, secrets)
        address = _with_secrets(self.written, filled, lambda name, value: filled(value))
        return _VARIABLE.sub(lambda match: secrets.get(match[1] or match[2]) or match[0], address)

    def separated(self, prefix: str) -> tuple["Address", dict[str, str]]:
        """With a variable in the place of each secret, and the values of those variables."""
        values: dict[str, str] = {}

        def variable(name: str, text: str, value: str) -> str:
            if not text or variables_in(text):
                return text
            key = variable_name(prefix, name)
            while values.setdefault(key, value) != value:
                key += "_2"
            return f"${key}"

        def user(text: str) -> str:
            name, colon, password = text.partition(":")
            is_token = not password or len(name) >= SHORTEST_KEY
            name = variable("user", name, unquote(name)) if is_token else name
            return name + colon + variable("password", password, unquote(password))

        written = _with_secrets(
            self.written, user, lambda name, text: variable(name, text, unquote_plus(text))
        )
        return Address(written), values

    def hiding(self, secrets: Secrets) -> Callable[[str], str]:
        """A function that takes these secrets, and our own, out of what a server or a library says."""
        names = dict.fromkeys(self.separated("")[1].values(), HIDDEN)
        for name, value in secrets.items():
            if "://" in value:  # Any part of a whole address may be the secret, but not its host.
                path, _, query = (
                    value.split("/", 3)[-1].partition("?") if value.count("/") > 2 else ("", "", "")
                )
                names |= dict.fromkeys((path, query), HIDDEN)
            else:
                names[value] = f"${name}"
        forms = {form: name for value, name in names.items() for form in (value, quote(value, safe=""))}
        hidden = sorted((form for form in forms if len(form) >= SHORTEST_SECRET), key=len, reverse=True)
        pattern = re.compile("|".join(map(re.escape, hidden)) or "(?!)")
        return lambda text: redacted_text(pattern.sub(lambda match: forms[match[0]], text))


def variable_name(prefix: str, name: str) -> str:
    return re.sub(r"[^A-Z0-9]+", "_", f"SPECPROOF_{prefix}_{name}".upper()).strip("_")
