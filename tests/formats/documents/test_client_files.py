"""Worked examples of the files that clients send: what is offered, and exactly what comes back."""

import io
import json
import random

import openpyxl
import pptx
import pytest
from lxml import html

from postedit.core.errors import InputError, LimitError
from postedit.core.projects.segments import Segment
from postedit.formats.reading import Hints
from postedit.formats.writing import write_translation
from tests.support.format_checks.markup import rendered
from tests.support.format_checks.office import saved, workbook
from tests.support.sample_files import EN_DE, file, read, table, written


def translated(original, pairs, hints=EN_DE):
    """`pairs` has every source that is offered, in order, with its translation."""
    document = read(original, hints=hints)
    assert [segment.source for segment in document.segments] == list(pairs)
    return written(document, {one.id: pairs[one.source] for one in document.segments}, hints)


def kinds(original):
    return [(one.place.kind, one.place.level) for one in read(original).segments]


def test_a_page_changes_only_in_its_text_and_its_language():
    page = (
        '<html lang=en><head><meta charset="iso-8859-1"><script>say("Hello")</script></head>\n'
        "<h1>Café</h1>\n<p>Run <code>ls</code> or see <A HREF='/a?b&c' title=Help>help</A>.\n"
        "   Mail ana@example.org now.<br/>Bye\n<ul><li translate=no>Acme<li>Yes</ul><p>https://example.org</html>"
    )
    pairs = {
        "Café": "Kawiarnia ż",
        "Help": 'Pomoc "A"',
        "Run ⟦1/⟧ or see ⟦2⟧help⟦/2⟧.": "⟦2⟧Pomoc⟦/2⟧ & ⟦1/⟧ <b>.",
        "Mail ⟦1/⟧ now.": "Pisz: ⟦1/⟧.",
        "Bye": "Pa",
        "Yes": "Tak",
    }
    assert translated(file("t.html", page, "latin-1"), pairs, Hints("en", "pl")).data.decode() == (
        '<html lang=pl><head><meta charset="utf-8"><script>say("Hello")</script></head>\n<h1>Kawiarnia ż</h1>\n'
        "<p><A HREF='/a?b&c' title=\"Pomoc &quot;A&quot;\">Pomoc</A> &amp; <code>ls</code> &lt;b&gt;.\n"
        "   Pisz: ana@example.org.<br/>Pa\n<ul><li translate=no>Acme<li>Tak</ul><p>https://example.org</html>"
    )
    assert kinds(file("t.html", page))[::5] == [("heading", 1), ("list_item", 1)]


def test_an_arabic_page_runs_from_the_right_and_names_its_encoding():
    returned = translated(file("t.html", "<html><head></head><p>Hi"), {"Hi": "مرحبا"}, Hints("en", "ar"))
    assert returned.data.decode() == '<html lang="ar" dir="rtl"><head><meta charset="utf-8"/></head><p>مرحبا'


def test_a_page_may_leave_any_number_of_tags_open():
    page = "<font>" * 2000 + "{}" + "</font>" * 1500
    assert translated(file("t.html", page.format("Hi")), {"Hi": "Hallo"}).data.decode() == page.format(
        "Hallo"
    )


def test_markdown_keeps_its_code_its_addresses_and_its_links():
    text = (
        "---\ntitle: Pumps\nlayout: post\n---\n# Set up\n\n> See [docs] and [setup](#set-up).\n> Run `ls`.\n\n"
        "```\nKeep this.\n```\n\n- [ ] Read https://example.org/a_b_\n\n[docs]: /docs\n"
    )
    pairs = {
        "Pumps": "Pumpen: alle",
        "Set up": "Einrichten",
        "See ⟦1⟧docs⟦/1⟧ and ⟦2⟧setup⟦/2⟧.": "Siehe ⟦2⟧dort⟦/2⟧ und!⟦1⟧Doku⟦/1⟧.",
        "Run ⟦1/⟧.": "1. ⟦1/⟧ *los*.",
        "Read ⟦1/⟧_": "Lies ⟦1/⟧",
    }
    assert translated(file("t.md", text), pairs).data.decode() == (
        '---\ntitle: "Pumpen: alle"\nlayout: post\n---\n# <a id="set-up"></a>Einrichten\n\n'
        "> Siehe [dort](#set-up) und\\![Doku][docs].\n> 1\\. `ls` \\*los\\*.\n\n"
        "```\nKeep this.\n```\n\n- [ ] Lies https://example.org/a_b\n\n[docs]: /docs\n"
    )


@pytest.mark.parametrize("pattern", ["{}", "# {}", "- {}", "> {}", "| {} |\n| - |"])
def test_nothing_that_is_typed_becomes_markdown(pattern):
    chance, original = (
        random.Random(pattern),
        file("t.md", pattern.format("Open **the** [lid](/a) now") + "\n"),
    )
    document, elements = read(original), [one.tag for one in html.fromstring(rendered(original)).iter()]
    scraps = [*"*_`[]()<>#-+=!|~\\&:$「語a1. ", "1. ", "&amp;", "---", "<b>"]
    for _ in range(150):
        a, b, c, d, e = ("".join(chance.choices(scraps, k=chance.randrange(4))) for _ in range(5))
        text = f"{a}⟦1⟧{b}x{c}⟦/1⟧{d}⟦2⟧y⟦/2⟧{e}"
        page = html.fromstring(rendered(written(document, {"1.1": text})))
        assert [one.tag for one in page.iter()] == elements, text
        assert page.text_content().split() == f"{a}{b}x{c}{d}y{e}".split(), text


def test_a_stored_project_that_read_markdown_as_plain_text_is_still_exported():
    original, stored = file("t.md", "# Pumps\n"), [Segment("1.1", "# Pumps")]
    returned = write_translation("t.md", "text", original, {"1.1": "# Pumpen"}, "en", "de", stored=stored)
    assert returned.data == b"# Pumpen\n"


def test_json_strings_on_one_line_may_have_more_keys_than_a_table_has_columns():
    strings = ",".join(f'"key{number}":"Message number {number}"' for number in range(1500))
    document = read(file("app.json", "{" + strings + "}"))
    assert (document.format, len(document.segments)) == ("json", 1500)


def test_json_strings_keep_their_keys_their_layout_and_all_that_is_not_text():
    text = '{\n\t"a": {"b": "Hi {name} ", "n": 1.50},\n\t"l": ["Go", "https://a.org", "#fff", "img/a.png", "{x}"]\n}'
    document = read(file("t.json", text))
    assert [(one.id, one.source) for one in document.segments] == [("a.b", "Hi {name}"), ("l.0", "Go")]
    returned = written(document, {"a.b": '„Hallo" {name}', "l.0": "Los"})
    assert returned.data.decode() == text.replace("Hi", '„Hallo\\"').replace("Go", "Los")


def test_arb_and_chrome_files_give_their_descriptions_as_notes():
    about = {"description": "On the door", "placeholders": {"n": {"type": "int", "example": "Two"}}}
    arb = file("t.arb", json.dumps({"@@locale": "en", "push": "Push {n}", "@push": about}))
    chrome = file("messages.json", json.dumps({"push": {"message": "Push {n}", **about}}, indent=1))
    for original in (arb, chrome):
        assert [(one.id, one.notes) for one in read(original).segments] == [("push", ("On the door",))]
    returned = translated(arb, {"Push {n}": "Empurre {n}"}, Hints("en", "pt-BR"))
    assert json.loads(returned.data) == {"@@locale": "pt_BR", "push": "Empurre {n}", "@push": about}


@pytest.mark.parametrize(
    "text", ['[\n{"source": "Hi"}\n]', '{"source": "Hi"}\n{"source": "Go"}', '{"source": "Hi"}']
)
def test_json_tables_are_still_tables(text):
    assert read(file("t.json", text)).format == "jsonl"


def test_a_table_with_a_mistake_is_not_taken_for_a_document():
    for original in (table("xlsx", ["Satz", "MT"], [["Hi", "Hallo"]]), file("t.json", '[{"Satz": "Hi"}]')):
        with pytest.raises(InputError, match="no source column"):
            read(original)
    sales = table("xlsx", ["Source", "Target"], [["Shop", "More"]])
    assert read(sales).format == "xlsx"
    assert len(read(sales, hints=Hints(roles={"t.xlsx": "document"})).segments) == 4


def test_a_subtitle_has_its_times_and_the_limits_of_the_target_language():
    text = (
        "WEBVTT\n\nNOTE Keep this\n\nintro\n00:01.000 --> 01:00:02.500 line:0\n<v Ana>Wait here.\nFish &amp; chips.\n\n"
        "01:00:03.000 --> 01:00:04.000\n♪\n"
    )
    (segment,) = read(file("t.vtt", text), hints=Hints("en", "ja")).segments
    limits = segment.subtitle
    assert (limits.start_ms, limits.end_ms, segment.notes) == (1000, 3_602_500, ("Speaker: Ana",))
    assert (limits.max_characters_per_second, limits.max_line_length, limits.max_lines) == (4, 13, 2)
    returned = translated(file("t.vtt", text), {"Wait here.\nFish & chips.": "A\n\nB --> C"})
    assert returned.data.decode() == text.replace("Wait here.\nFish &amp; chips.", "A\nB --&gt; C")


def test_srt_files_may_have_stray_and_missing_empty_lines():
    text = "1\n00:00:01,000 --> 00:00:02,000\n{\\an8}<i>One</i>\n"
    text += "2\n0:00:02.5 --> 0:00:04\n\nTwo\n1984\n\n\n3\n0:0:5 --> 0:0:6\n"
    returned = translated(file("t.srt", text), {"One": "Eins", "Two\n1984": "Zwei\n1984"})
    assert returned.data.decode() == text.replace("One", "Eins").replace("\nTwo", "Zwei")


@pytest.mark.parametrize(
    ("name", "text", "error", "message"),
    [
        ("t.srt", "1\n00:00:01,000 --> soon\nHi", InputError, "line 2: the times"),
        ("t.srt", "Hi", InputError, "no subtitles"),
        ("t.json", '{\n"a": "Hi",\n}', InputError, "not valid JSON.*line"),
        ("t.json", '{\n"a": "\\ud800"}', InputError, "line 2: a string contains"),
        ("t.json", '{"a":\n' * 200 + '"Hi"' + "}" * 200, LimitError, "nested"),
        ("t.html", "<div>" * 2000, LimitError, "nested"),
        ("t.html", "<pre>Only code</pre>", InputError, "no segments"),
    ],
    ids=range(7),
)
def test_a_bad_file_is_refused_with_its_cause(name, text, error, message):
    with pytest.raises(error, match=message):
        read(file(name, text))


def test_slides_are_read_in_the_order_in_which_they_are_shown_and_mirrored_for_hebrew():
    presentation = pptx.Presentation()
    for title in ("Second", "First"):
        slide = presentation.slides.add_slide(presentation.slide_layouts[1])
        slide.shapes.title.text = title
    slide.placeholders[1].text = "A point\nhttps://example.org"
    slide.notes_slide.notes_text_frame.text = "Smile"
    order = presentation.element.find("{*}sldIdLst")
    order.append(order[0])
    original = saved(presentation)
    assert [(one.source, one.place.kind, one.place.section) for one in read(original).segments] == [
        ("First", "heading", "Slide 1"),
        ("A point", "list_item", "Slide 1"),
        ("Smile", "note", "Slide 1"),
        ("Second", "heading", "Slide 2"),
    ]
    pairs = dict.fromkeys(["First", "A point", "Smile", "Second"], "שלום")
    returned = pptx.Presentation(io.BytesIO(translated(original, pairs, Hints("en", "he")).data))
    title, body = (shape.element.find(".//{*}pPr").attrib for shape in returned.slides[0].shapes)
    assert (dict(title), dict(body)) == ({"rtl": "1"}, {"rtl": "1", "algn": "r"})


def test_a_workbook_keeps_the_texts_that_its_formulas_need():
    def fill(book):
        sheet = book.add_worksheet("Prices")
        sheet.add_table("A1:C2", {"columns": [{"header": name} for name in ("Pump", "Pumps", "Stock")]})
        sheet.write_row(1, 0, ["Small pump", "SKU_17", "Sold"])
        sheet.write_row(
            3, 0, ['=COUNTIF(C2:C2,"sold")', "=COUNTA(Table1[Stock])", "Small pump", 1.5, "Secret"]
        )
        sheet.set_column("E:E", None, None, {"hidden": True})

    document = read(workbook(fill))
    assert [one.id for one in document.segments] == [f"Prices!{cell}.1" for cell in ("A1", "B1", "A2", "C4")]
    assert "“Stock”, “Sold”" in " ".join(document.remarks)
    texts = dict(zip((one.id for one in document.segments), ["泵", "泵", "=1+1"], strict=False))
    sheet = openpyxl.load_workbook(io.BytesIO(written(document, texts).data)).active
    assert (
        [cell.value for cell in sheet[1][:3]] == sheet.tables["Table1"].column_names == ["泵", "泵2", "Stock"]
    )
    assert (sheet["A2"].value, sheet["A2"].data_type, sheet["C4"].value) == ("=1+1", "s", "Small pump")
