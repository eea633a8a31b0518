"""Azure Translator, version 3.0. A request may have 1,000 texts and 50,000 characters."""

from postedit.engines.protocol import Call, Endpoint, Language, Order, Protocol


def _code(language: Language) -> str:
    variant = "-".join(language.subtags[:2])
    if variant in ("pt-pt", "fr-ca", "sr-cyrl"):
        return variant
    return language.chinese or {"no": "nb", "sr": "sr-latn"}.get(language.base, language.base)


def _call(endpoint: Endpoint, order: Order) -> Call:
    query = {"api-version": "3.0", "from": _code(order.source), "to": _code(order.target)}
    query["textType"] = "html" if order.html else "plain"
    headers = {"ocp-apim-subscription-key": endpoint.key}
    if endpoint.region:
        headers["ocp-apim-subscription-region"] = endpoint.region
    if endpoint.model:
        query["category"] = endpoint.model
    return Call("/translate", [{"Text": text} for text in order.texts], headers, query)


# The free tier takes about 33,300 characters a minute, so a request of the full size would never pass.
MICROSOFT = Protocol(
    "Microsoft Translator",
    lambda _: "https://api.cognitive.microsofttranslator.com",
    1000,
    10_000,
    _call,
    lambda answer: [one["translations"][0]["text"] for one in answer],
)
