"""Asking a language model one question."""

from collections.abc import Sequence

from postedit.core.mt.prompts import ChatMessage
from postedit.engines.connection import ATTEMPTS_WHILE_SOMEONE_WAITS, Connection, ServiceError
from postedit.engines.protocol import Endpoint, MtBatch, RefusedError


def chat(endpoint: Endpoint, messages: Sequence[ChatMessage]) -> str:
    """The model's whole reply, without its thinking. Where there is none, a `ServiceError` says why."""
    with Connection(endpoint, ATTEMPTS_WHILE_SOMEONE_WAITS) as connection:
        try:
            [reply] = connection.translations(MtBatch([messages[-1].content], messages=messages))
        except RefusedError as error:
            raise ServiceError(
                endpoint.name, "refused the request or gave no whole answer", f": {error}"
            ) from None
    if not reply:
        raise ServiceError(endpoint.name, "gave an empty answer")
    return reply
