"""Requests to one service, tried again while it is busy."""

import threading
from collections.abc import Callable
from functools import cache
from typing import Any, Self, TypeVar

import httpx2
import tenacity

from postedit.core.errors import ConflictError
from postedit.engines.protocol import Endpoint, HttpRequest, MtBatch, RefusedError
from postedit.engines.registry import PROTOCOLS

T = TypeVar("T")

ATTEMPTS = 8
ATTEMPTS_WHILE_SOMEONE_WAITS = 2
FIRST_WAIT_SECONDS = 1.0
"""It doubles each time, so that the attempts span two minutes: longer than any quota for a minute."""
LONGEST_WAIT_SECONDS = 120
TIMEOUT_SECONDS = 150
_ABOUT_THE_TEXT = (400, 413, 422)
_ABOUT_THE_KEY = (401, 403, 456)
_ssl_context = cache(httpx2.create_ssl_context)
"""Reading the certificates takes some 30 ms of the processor, and each request to the assistant has its own client."""


class _BusyError(Exception):
    def __init__(self, cause: str, wait: float | None = None) -> None:
        super().__init__(cause)
        self.wait = wait


class ServiceError(ConflictError):
    """`cause` has none of the service's own words, which may quote a client's text. So it can be logged."""

    def __init__(self, service: str, cause: str, said: str = "") -> None:
        super().__init__(f"{service} {cause}{said}")
        self.cause = cause


class Connection:
    """Threads may share it. A failure of the service as a whole is a `ServiceError` that names the service."""

    def __init__(self, endpoint: Endpoint, attempts: int = ATTEMPTS) -> None:
        self.endpoint, self.protocol, self._attempts = endpoint, PROTOCOLS[endpoint.kind], attempts
        self._stopped = threading.Event()
        # Redirects are not followed: they would carry the key and the text to an address that nobody chose.
        self._http = httpx2.Client(base_url=endpoint.url, timeout=TIMEOUT_SECONDS, verify=_ssl_context())

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.stop_trying()
        self._http.close()

    def stop_trying(self) -> None:
        """Requests that wait for another attempt make it now, and no more after it."""
        self._stopped.set()

    def translations(self, batch: MtBatch) -> list[str]:
        """One for each text. Raises `RefusedError` where the fault may lie in one of them."""

        def read(answer: Any) -> list[str]:
            found = self.protocol.translations(answer, batch)
            if not isinstance(found, list) or [type(text) for text in found] != [str] * len(batch.texts):
                raise ValueError
            return found

        return self.ask(self.protocol.call(self.endpoint, batch), read, "a translation for each segment")

    def ask(self, call: HttpRequest, read: Callable[[Any], T], expected: str) -> T:
        trying = tenacity.Retrying(
            retry=tenacity.retry_if_exception_type(_BusyError),
            stop=tenacity.stop_after_attempt(self._attempts) | tenacity.stop_when_event_set(self._stopped),
            wait=_wait,
            sleep=tenacity.sleep_using_event(self._stopped),
            reraise=True,
        )
        try:
            response = trying(self._send, call)
        except _BusyError as error:
            raise ServiceError(self.endpoint.name, f"{error}, {self._attempts} times") from None
        try:
            return read(response.json())
        except (ValueError, LookupError, TypeError, AttributeError):
            cause, said = f"did not answer with {expected}", f", but with: {self._quoted(response)}"
            raise ServiceError(self.endpoint.name, cause, said) from None

    def _send(self, call: HttpRequest) -> httpx2.Response:
        method = "GET" if call.body is None else "POST"
        try:
            response = self._http.request(
                method, call.path, json=call.body, headers=call.headers, params=call.query
            )
        except httpx2.RequestError as error:
            raise _BusyError(f"could not be reached ({type(error).__name__})") from None
        if response.is_success:
            return response
        status = response.status_code
        if self.protocol.is_busy(status, response.text):
            after = response.headers.get("retry-after", "")
            raise _BusyError(f"answered {status}", float(after) if after.isdecimal() else None)
        # A refusal of the key often quotes part of it.
        said = "check its key and quota" if status in _ABOUT_THE_KEY else self._quoted(response)
        if status in _ABOUT_THE_TEXT and method == "POST":
            raise RefusedError(f"it answered {status}: {said}")
        raise ServiceError(self.endpoint.name, f"answered {status}", f": {said}")

    def _quoted(self, response: httpx2.Response) -> str:
        said = " ".join(response.text.split())
        return (said.replace(self.endpoint.key, "…") if self.endpoint.key else said)[:300]


def _wait(state: tenacity.RetryCallState) -> float:
    asked: float | None = getattr(state.outcome and state.outcome.exception(), "wait", None)
    usual = tenacity.wait_exponential(FIRST_WAIT_SECONDS) + tenacity.wait_random(0, FIRST_WAIT_SECONDS)
    return min(usual(state) if asked is None else asked, LONGEST_WAIT_SECONDS)
