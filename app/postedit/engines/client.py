"""Fetching MT: in batches that the service takes, trying again while it is busy."""

from collections.abc import Iterable, Iterator

import httpx2
import tenacity

from postedit.core.errors import ConflictError
from postedit.core.tags import MARKER
from postedit.engines.deepl import DEEPL
from postedit.engines.google import GOOGLE
from postedit.engines.libretranslate import LIBRETRANSLATE
from postedit.engines.markup import from_html, to_html
from postedit.engines.microsoft import MICROSOFT
from postedit.engines.openai import OPENAI
from postedit.engines.protocol import Endpoint, Language, Order, Protocol

PROTOCOLS = {
    "deepl": DEEPL,
    "google": GOOGLE,
    "microsoft": MICROSOFT,
    "libretranslate": LIBRETRANSLATE,
    "openai": OPENAI,
}

ATTEMPTS = 8
FIRST_WAIT_SECONDS = 1.0
"""It doubles each time, so that the attempts span two minutes: longer than any quota for a minute."""
LONGEST_WAIT_SECONDS = 120
TIMEOUT_SECONDS = 150


class _Busy(Exception):
    def __init__(self, cause: str, wait: float | None = None) -> None:
        super().__init__(cause)
        self.wait = wait


def translate(
    endpoint: Endpoint, texts: Iterable[str], source_lang: str, target_lang: str
) -> Iterator[dict[str, str]]:
    """Each batch's translations by their source, as they arrive, so that the caller can keep them."""
    protocol = PROTOCOLS[endpoint.kind]
    groups: dict[bool, list[str]] = {False: [], True: []}
    for text in texts:
        groups[protocol.takes_html and bool(MARKER.search(text))].append(text)
    trying = tenacity.Retrying(
        retry=tenacity.retry_if_exception_type(_Busy),
        stop=tenacity.stop_after_attempt(ATTEMPTS),
        wait=_wait,
        reraise=True,
    )
    # Redirects are not followed: they would carry the key and the text to an address that nobody chose.
    with httpx2.Client(base_url=endpoint.url, timeout=TIMEOUT_SECONDS) as http:
        for html, group in groups.items():
            for batch in _batches({text: to_html(text) if html else text for text in group}, protocol):
                order = Order(list(batch.values()), Language(source_lang), Language(target_lang), html)
                try:
                    found = trying(_ask, http, endpoint, order)
                except _Busy as error:
                    raise _failure(endpoint, f"{error}, {ATTEMPTS} times") from None
                yield dict(zip(batch, map(from_html, found) if html else found, strict=True))


def _batches(sent: dict[str, str], protocol: Protocol) -> Iterator[dict[str, str]]:
    batch: dict[str, str] = {}
    size = 0
    for text, as_sent in sent.items():
        if batch and (len(batch) == protocol.most_texts or size + len(as_sent) > protocol.most_characters):
            yield batch
            batch, size = {}, 0
        batch[text] = as_sent
        size += len(as_sent)
    if batch:
        yield batch


def _ask(http: httpx2.Client, endpoint: Endpoint, order: Order) -> list[str]:
    protocol = PROTOCOLS[endpoint.kind]
    call = protocol.call(endpoint, order)
    try:
        response = http.post(call.path, json=call.body, headers=call.headers, params=call.query)
    except httpx2.RequestError as error:
        raise _Busy(f"could not be reached ({type(error).__name__})") from None
    if not response.is_success:
        if protocol.is_busy(response.status_code, response.text):
            after = response.headers.get("retry-after", "")
            raise _Busy(f"answered {response.status_code}", float(after) if after.isdecimal() else None)
        # A refusal of the key often quotes part of it.
        said = (
            "check its key and quota"
            if response.status_code in (401, 403, 456)
            else " ".join(response.text.split())
        )
        said = said.replace(endpoint.key, "…") if endpoint.key else said
        raise _failure(endpoint, f"answered {response.status_code}: {said[:300]}")
    try:
        found = protocol.translations(response.json())
    except (ValueError, LookupError, TypeError, AttributeError):
        found = []
    if (
        not isinstance(found, list)
        or len(found) != len(order.texts)
        or not all(isinstance(t, str) for t in found)
    ):
        raise _failure(endpoint, "did not answer with a whole translation for each segment")
    return found


def _wait(state: tenacity.RetryCallState) -> float:
    asked: float | None = getattr(state.outcome and state.outcome.exception(), "wait", None)
    usual = tenacity.wait_exponential(FIRST_WAIT_SECONDS) + tenacity.wait_random(0, FIRST_WAIT_SECONDS)
    return min(usual(state) if asked is None else asked, LONGEST_WAIT_SECONDS)


def _failure(endpoint: Endpoint, what: str) -> ConflictError:
    return ConflictError(
        f"{endpoint.name} {what}. What it has translated is kept, so trying again goes on from there"
    )
