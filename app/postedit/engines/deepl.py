"""DeepL's API, version 2. A request may have 50 texts and 128 KiB. 456, a spent quota, is final."""

from postedit.engines.protocol import Call, Endpoint, Language, Order, Protocol


def _target(language: Language) -> str:
    """English and Portuguese must name their variant; most other languages may not."""
    if language.base == "en":
        return "EN-GB" if language.has("gb", "uk", "ie", "au", "nz") else "EN-US"
    if language.base == "pt":
        return "PT-PT" if language.has("pt") else "PT-BR"
    if language.base == "es" and len(language.subtags) > 1 and not language.has("es"):
        return "ES-419"
    return (language.chinese or _plain(language)).upper()


def _plain(language: Language) -> str:
    return "NB" if language.base == "no" else language.base.upper()


def _call(endpoint: Endpoint, order: Order) -> Call:
    body = {"text": order.texts, "source_lang": _plain(order.source), "target_lang": _target(order.target)}
    tags = {"tag_handling": "html"} if order.html else {}
    return Call("/v2/translate", body | tags, {"authorization": f"DeepL-Auth-Key {endpoint.key}"})


DEEPL = Protocol(
    "DeepL",
    lambda key: "https://api-free.deepl.com" if key.endswith(":fx") else "https://api.deepl.com",
    50,
    20_000,
    _call,
    lambda answer: [one["text"] for one in answer["translations"]],
)
