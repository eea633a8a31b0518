import pytest
from hypothesis import given
from hypothesis import strategies as st

from postedit.core.errors import ConflictError
from postedit.engines import client
from postedit.engines.markup import from_html, to_html
from postedit.engines.protocol import Endpoint
from tests.support.mt_stand_in import KEY, stand_in

every_kind = pytest.mark.parametrize("kind", client.PROTOCOLS)


@pytest.fixture
def service(monkeypatch):
    monkeypatch.setattr(client, "FIRST_WAIT_SECONDS", 0.001)
    with stand_in() as running:
        yield running


def fetch(service, kind, texts, languages=("de-AT", "en"), key=KEY):
    endpoint = Endpoint("Service", kind, service.url, key, "westeurope", "model" * (kind == "openai"))
    return {
        source: text
        for batch in client.translate(endpoint, texts, *languages)
        for source, text in batch.items()
    }


@every_kind
def test_each_segment_gets_its_own_translation_within_the_services_limits(service, kind):
    texts = [f"it's {n} < {'x' * (n % 90)}." for n in range(20 if kind == "openai" else 1200)]
    texts += ["a ⟦1⟧b & <c>⟦/1⟧ ⟦2/⟧", "long." * 3000]
    assert fetch(service, kind, texts) == {text: text.upper() for text in texts}
    assert kind == "openai" or len(service.requests) < len(texts) / 5
    assert not any(KEY in path for path, _ in service.requests)


@every_kind
def test_a_busy_service_is_asked_again(service, kind):
    service.script = [(429, {}, ("retry-after", "0")), (503, {})]
    assert fetch(service, kind, ["a"]) == {"a": "A"}
    assert len(service.requests) == 3


@pytest.mark.parametrize(
    ("kind", "answer", "requests"),
    [
        ("deepl", (456, {}), 1),
        ("deepl", (500, {}), client.ATTEMPTS),
        ("google", (403, {"error": {"message": "Daily Limit Exceeded"}}), 1),
        ("google", (403, {"error": {"message": "User Rate Limit Exceeded"}}), client.ATTEMPTS),
        ("openai", (429, {"error": {"code": "insufficient_quota"}}), 1),
        ("openai", (200, {"choices": [{"message": {"content": "Half a"}, "finish_reason": "length"}]}), 1),
        ("deepl", (200, {"translations": []}), 1),
        ("microsoft", (200, "a page of a proxy"), 1),
        ("libretranslate", (307, {}, ("location", "/translate")), 1),
    ],
)
def test_only_what_may_pass_later_is_tried_again_and_no_half_answer_is_taken(service, kind, answer, requests):
    service.script = [answer] * 20
    with pytest.raises(ConflictError, match=r"^Service "):
        fetch(service, kind, ["a"])
    assert len(service.requests) == requests


@every_kind
def test_a_refusal_never_repeats_the_key(service, kind):
    with pytest.raises(ConflictError) as refused:
        fetch(service, kind, ["a"], key="wrong-secret")
    assert "wrong" not in str(refused.value)


@pytest.mark.parametrize(
    ("kind", "language", "sent"),
    [
        ("deepl", "en-GB", "EN-GB"),
        ("deepl", "pt", "PT-BR"),
        ("deepl", "de-CH", "DE"),
        ("deepl", "zh-TW", "ZH-HANT"),
        ("google", "zh-Hant", "zh-TW"),
        ("libretranslate", "zh", "zh-Hans"),
    ],
)
def test_a_language_is_named_as_the_service_names_it(service, kind, language, sent):
    fetch(service, kind, ["a"], ("fr", language))
    assert sent in service.requests[0][1].values()


@given(
    st.lists(st.sampled_from(["⟦1⟧", "⟦/1⟧", "⟦2⟧", "⟦/2⟧", "⟦3/⟧", "a", " ", "<span>", "&amp;", "&", "\n"]))
)
def test_tags_come_back_from_html_as_they_went_even_when_they_cross(parts):
    assert from_html(to_html("".join(parts))) == "".join(parts)
