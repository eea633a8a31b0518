"""LibreTranslate. Each installation sets its own limits, so requests are kept small."""

from postedit.engines.protocol import Call, Endpoint, Language, Order, Protocol


def _code(language: Language) -> str:
    return language.chinese or ("pt-BR" if language.base == "pt" and language.has("br") else language.base)


def _call(endpoint: Endpoint, order: Order) -> Call:
    body = {"q": order.texts, "source": _code(order.source), "target": _code(order.target)}
    key = {"api_key": endpoint.key} if endpoint.key else {}
    return Call("/translate", body | key | {"format": "html" if order.html else "text"})


LIBRETRANSLATE = Protocol(
    "LibreTranslate", lambda _: "", 10, 2000, _call, lambda answer: answer["translatedText"]
)
