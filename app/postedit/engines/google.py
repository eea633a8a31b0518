"""Google Cloud Translation, Basic (v2). A request may have 128 texts, and 5,000 characters are advised."""

from postedit.engines.protocol import Call, Endpoint, Language, Order, Protocol


def _code(language: Language) -> str:
    if language.base == "pt" and language.has("pt"):
        return "pt-PT"
    return {"zh-Hans": "zh-CN", "zh-Hant": "zh-TW"}.get(language.chinese, language.base)


def _call(endpoint: Endpoint, order: Order) -> Call:
    # The default format is HTML, in which an apostrophe comes back as &#39;.
    format = "html" if order.html else "text"
    body = {"q": order.texts, "source": _code(order.source), "target": _code(order.target), "format": format}
    return Call("/language/translate/v2", body, {"x-goog-api-key": endpoint.key})


def _is_busy(status: int, text: str) -> bool:
    """The quota for a minute is refused with 403, like that for a day; only the message tells them apart."""
    return status == 429 or status >= 500 or (status == 403 and "User Rate Limit Exceeded" in text)


GOOGLE = Protocol(
    "Google Cloud Translation",
    lambda _: "https://translation.googleapis.com",
    128,
    5000,
    _call,
    lambda answer: [one["translatedText"] for one in answer["data"]["translations"]],
    is_busy=_is_busy,
)
