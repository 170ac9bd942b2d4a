"""One request to an OpenAI-compatible chat endpoint. The key is read here, and goes into nothing but it."""

import os
from importlib.util import find_spec
from typing import NamedTuple

from ..facts.errors import UsageError
from ..facts.settings import MODEL_KEY, ModelSettings

LONGEST_CAUSE = 200
_REFUSED_FOR_ALL = (401, 403, 404)


class Outcome(NamedTuple):
    text: str = ""
    tokens: int | None = None
    """As the server counts them."""
    problem: str | None = None
    is_outage: bool = False
    """The next request would hardly fare better."""


def require_client() -> None:
    if find_spec("openai") is None:
        raise UsageError('a language model needs the extra `model`: in the clone, pip install ".[model]"')


def chat(settings: ModelSettings, instructions: str, text: str) -> Outcome:
    """The client retries, and heeds `Retry-After`. A failure is `problem`, never an exception."""
    import openai

    key = os.environ.get(MODEL_KEY, "").strip()
    try:
        with openai.OpenAI(
            base_url=settings.url,
            api_key=key or "none",
            timeout=settings.timeout_seconds,
            max_retries=settings.retries,
            http_client=openai.DefaultHttpxClient(follow_redirects=False),
        ) as client:
            completion = client.chat.completions.create(
                model=settings.name,
                messages=[{"role": "system", "content": instructions}, {"role": "user", "content": text}],
                max_completion_tokens=settings.reply_tokens,
                extra_body=settings.options,
            )
        choice, usage = completion.choices[0], completion.usage
        tokens, content = int(usage.total_tokens) if usage else None, choice.message.content
    except openai.APITimeoutError:
        return Outcome("", 0, f"no reply within {settings.timeout_seconds:g} s (model.timeout_seconds)", True)
    except openai.APIConnectionError:
        return Outcome("", 0, f"no connection to {settings.url}", True)
    except openai.APIStatusError as error:
        status = error.status_code
        is_outage = status in (*_REFUSED_FOR_ALL, 429) or status >= 500
        # Servers quote a wrong key, whole or in part.
        cause = f"check ${MODEL_KEY}" if status in (401, 403) else _cause(error.body, key)
        return Outcome("", 0, f"HTTP {status} from {settings.url}" + f": {cause}" * bool(cause), is_outage)
    except (openai.OpenAIError, AttributeError, LookupError, TypeError, ValueError):
        return Outcome("", 0, f"{settings.url} does not answer like a chat endpoint", True)
    if choice.finish_reason == "length":
        return Outcome("", tokens, "its reply was cut off (model.reply_tokens, model.part_characters)")
    if not (content and isinstance(content, str)) or choice.finish_reason == "content_filter":
        return Outcome("", tokens, "it refused to reply")
    return Outcome(content, tokens)


def _cause(body: object, key: str) -> str:
    message = str(body.get("message", "")) if isinstance(body, dict) else ""
    words = " ".join((message.replace(key, "***") if key else message).split())
    return "".join(filter(str.isprintable, words))[:LONGEST_CAUSE]
