from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree

from postedit.core.errors import InputError
from postedit.core.segments import Draft
from postedit.core.tags import without_tags
from postedit.formats.markers import pair
from postedit.formats.reading import Hints, read_work
from tests.support.public_data import DATA, public
from tests.support.sample_files import file, on_disk, read, texts, written, xliff, xliff2
from tests.support.workbench import missing

REAL = sorted(path.name for path in DATA.glob("xliff/*.*"))
SCHEMAS_2 = (DATA / "xliff/schema", Path("/usr/share/php/Symfony/Component/Translation/Resources/schemas"))
TAGGED = (
    '<trans-unit id="1"><source>A <g id="1">b <g id="2">c</g></g><x id="3"/> '
    '<bpt id="4">&lt;i></bpt>d<ept id="4">&lt;/i></ept></source></trans-unit>'
)
SDL = 'xmlns:sdl="http://sdl.com/FileTypes/SdlXliff/1.0"'


class Beside(etree.Resolver):
    """Finds the schema of the `xml:` attributes beside the one that imports it."""

    def __init__(self, schema):
        self.folder = schema.parent

    def resolve(self, url, public_id, context):
        if url.endswith("xml.xsd"):
            return self.resolve_filename(str(self.folder / "xml.xsd"), context)
        return None


def schema_of(version):
    if version != "2.0":
        return public("xliff/schema/xliff-core-1.2-transitional.xsd")
    found = [path for folder in SCHEMAS_2 for path in folder.glob("xliff-core-2.0.xsd")]
    return found[0] if found else missing("php-symfony-translation, which holds the schema of XLIFF 2.0,")


def faults(data):
    root = etree.fromstring(data, etree.XMLParser(huge_tree=True))
    path, parser = schema_of(root.get("version")), etree.XMLParser()
    parser.resolvers.add(Beside(path))
    schema = etree.XMLSchema(etree.parse(path, parser))
    schema.validate(root)
    return {error.message for error in schema.error_log}


def target(returned):
    return returned.data.decode().partition("<target")[2].partition(">")[2].partition("</target>")[0]


def test_tags_become_markers_that_keep_their_markup():
    (segment,) = read(xliff(TAGGED)).segments
    assert segment.source == "A ⟦1⟧b ⟦2⟧c⟦/2⟧⟦/1⟧⟦3/⟧ ⟦4⟧d⟦/4⟧"
    assert (segment.tags["⟦4⟧"], segment.tags["⟦/4⟧"], segment.tags["⟦3/⟧"]) == ("<i>", "</i>", '<x id="3"/>')


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("⟦2/⟧x ⟦1⟧y⟦/1⟧", '<x id="b"/>x <g id="a">y</g>'),
        ("x", 'x<g id="a"/><x id="b"/>'),
        ("x ⟦1⟧y⟦2/⟧", 'x <g id="a">y<x id="b"/></g>'),
        ("x⟦/1⟧ y⟦2/⟧", '<g id="a">x</g> y<x id="b"/>'),
        ("⟦/1⟧x⟦1⟧⟦2/⟧⟦2/⟧⟦9/⟧", '<g id="a">x</g><x id="b"/>'),
        ("<b>\x07</b>⟦1⟧⟦/1⟧⟦2/⟧", '&lt;b&gt;&lt;/b&gt;<g id="a"/><x id="b"/>'),
    ],
)
def test_missing_and_broken_markers_are_mended(text, expected):
    document = read(xliff('<trans-unit id="1"><source><g id="a">A</g><x id="b"/></source></trans-unit>'))
    assert target(written(document, {"1": text})) == expected


@given(
    st.lists(st.sampled_from([*"a<é", "⟦3/⟧", "⟦1/⟧", *pair(1), *pair(2), *pair(4), *pair(7)]), max_size=14)
)
def test_any_order_of_markers_gives_each_tag_once_and_the_same_words(tokens):
    text = "w" + "".join(tokens)
    returned = written(read(xliff(TAGGED)), {"1": text})
    element = etree.fromstring(returned.data).find(".//{*}target")
    assert sorted(tag.get("id") for tag in element.iterdescendants()) == ["1", "2", "3", "4", "4"]
    assert without_tags(read(returned).segments[0].drafts[0].text) == without_tags(text)


@pytest.mark.parametrize("name", REAL)
@pytest.mark.parametrize("step", [1, 2])
def test_a_real_file_stays_as_valid_as_it_was(name, step):
    document = read(on_disk(public(f"xliff/{name}")))
    translations = {
        segment.id: segment.source[::-1] + segment.source[5:] for segment in document.segments[::step]
    }
    assert faults(written(document, translations).data) <= faults(document.original.data)


@pytest.mark.parametrize("name", REAL)
def test_confirming_the_drafts_of_a_real_file_changes_only_states(name):
    document = read(on_disk(public(f"xliff/{name}")))
    returned = written(
        document, {s.id: s.drafts[0].text for s in document.segments if s.drafts and "TS09" not in name}
    )

    def canonical(data):
        root = etree.fromstring(data, etree.XMLParser(huge_tree=True))
        etree.strip_attributes(root, "state", "subState", "conf", "{MQXliff}status")
        return etree.tostring(root.getroottree(), method="c14n2")

    assert canonical(returned.data) == canonical(document.original.data)
    assert returned.data[:20] == document.original.data[:20]


def test_locks_notes_limits_rates_and_languages_are_kept():
    document = read(
        xliff(
            '<group translate="no"><trans-unit id="a"><source>A</source></trans-unit></group>'
            '<trans-unit id="b" maxwidth="12" size-unit="char"><source>B</source><note>Short!</note>'
            '<alt-trans match-quality="85%"><source>Bb</source><target>x</target></alt-trans>'
            '<alt-trans origin="DeepL"><target>Be</target></alt-trans></trans-unit>'
            '<trans-unit id="b"><source>C</source></trans-unit>'
        ),
        hints=Hints(),
    )
    a, b, c = document.segments
    assert (document.source_lang, document.target_lang, a.locked, b.locked, c.id) == (
        "en",
        "de",
        True,
        False,
        "b#2",
    )
    assert (b.notes, b.max_length, b.match_rate, b.drafts) == (("Short!",), 12, 85, (Draft("DeepL", "Be"),))
    assert texts(read(written(document, {"a": "no", "b#2": "Ce"}))) == [("A",), ("B", "Be"), ("C", "Ce")]


def test_a_segmented_unit_is_translated_only_when_all_its_segments_are():
    document = read(
        xliff(
            '<trans-unit id="u"><source>A. B.</source><seg-source><mrk mtype="seg" mid="1">A.</mrk> '
            '<mrk mtype="seg" mid="2">B.</mrk></seg-source></trans-unit>'
        )
    )
    half = written(document, {"u:2": "Be."})
    assert target(half) == '<mrk mtype="seg" mid="1"/> <mrk mtype="seg" mid="2">Be.</mrk>'
    assert b'state="needs-translation"' in half.data
    assert b'state="translated"' in written(document, {"u:1": "Ah.", "u:2": "Be."}).data


def test_trados_states_origins_and_tracked_changes():
    document = read(
        xliff(
            '<trans-unit id="u"><source>A. B.</source><seg-source><mrk mtype="seg" mid="7">A.</mrk> '
            '<mrk mtype="seg" mid="8">B.</mrk></seg-source><target><mrk mtype="seg" mid="7">'
            '<mrk mtype="x-sdl-deleted">X</mrk><mrk mtype="x-sdl-added">Ah</mrk>.</mrk> '
            '<mrk mtype="seg" mid="8">Be.</mrk></target><sdl:seg-defs>'
            '<sdl:seg id="7" conf="Draft" origin="nmt" origin-system="Weaver"/>'
            '<sdl:seg id="8" locked="true" origin="tm" percent="99"/></sdl:seg-defs></trans-unit>',
            SDL,
        )
    )
    first, second = document.segments
    assert (first.id, first.drafts) == ("7", (Draft("Weaver", "Ah."),))
    assert (second.locked, second.match_rate, second.drafts[0].system) == (True, 99, "TM")
    assert b'<sdl:seg id="7" conf="Translated" origin="interactive"' in written(document, {"7": "Oh."}).data


def test_memoq_keeps_its_prefixes_and_gets_its_status():
    document = read(on_disk(public("xliff/MQ-12-Test01.xlf")))
    data = written(document, {"1": "Regenbogen"}).data
    assert b'<trans-unit id="1" mq:status="ManuallyConfirmed"' in data
    assert b"<target>Regenbogen</target>" in data


def test_memoq_work_is_measured_against_the_inserted_match():
    body = (
        '<trans-unit id="1" mq:status="ManuallyConfirmed"><source>A</source><target>Oh</target>'
        '<mq:insertedmatch matchtype="1" source="MT / DeepL"><source>A</source><target>Ah</target>'
        "</mq:insertedmatch></trans-unit>"
    )
    (unit,) = read_work([xliff(body, 'xmlns:mq="MQXliff"')])
    assert (unit.system, unit.mt, unit.post_edit, unit.status) == ("DeepL", "Ah", "Oh", "confirmed")


def test_phrase_tags_in_the_text_are_markers_too():
    body = '<trans-unit id="1" m:confirmed="0"><source>{1&gt;A&lt;1}{2}</source><target/></trans-unit>'
    document = read(xliff(body, 'xmlns:m="http://www.memsource.com/mxlf/2.0" m:level="2"'))
    assert document.segments[0].source == "⟦1⟧A⟦/1⟧⟦2/⟧"
    returned = written(document, {"1": "⟦2/⟧⟦1⟧B⟦/1⟧"})
    assert target(returned) == "{2}{1&gt;B&lt;1}"
    assert b'm:confirmed="2"' in returned.data


def test_xliff_2_gets_a_target_a_state_and_a_language():
    source = '<source>A<cp hex="0007"/><sc id="1"/>b<ec startRef="1"/></source>'
    document = read(xliff2(f'<unit id="u"><notes><note>N</note></notes><segment>{source}</segment></unit>'))
    assert (document.segments[0].source, document.segments[0].notes) == ("A\a⟦1⟧b⟦/1⟧", ("N",))
    returned = written(document, {"u": "⟦1⟧B⟦/1⟧\a"})
    assert target(returned) == '<sc id="1"/>B<ec startRef="1"/><cp hex="0007"/>'
    assert b'trgLang="de"' in returned.data
    assert b'<segment state="translated">' in returned.data


def test_a_written_xliff_2_file_is_valid_and_the_schema_would_tell():
    source = '<source>A <pc id="1">b</pc><ph id="2"/></source>'
    document = read(xliff2(f'<unit id="u"><segment>{source}</segment></unit>'))
    data = written(document, {"u": "⟦2/⟧\a⟦/1⟧"}).data
    assert not faults(data)
    assert faults(data.replace(b'"translated"', b'"done"'))


def test_finished_work_has_the_languages_of_its_own_part():
    unit = "<trans-unit><source>A</source><target>B</target><alt-trans><target>C</target></alt-trans></trans-unit>"
    parts = (
        f'<file source-language="en" target-language="{code}"><body>{unit}</body></file>'
        for code in ("de", "fr", "de")
    )
    work = read_work([file("t.xlf", f"<xliff>{''.join(parts)}</xliff>")])
    assert [unit.target_lang for unit in work] == ["de", "fr", "de"]


def test_nested_groups_hand_their_lock_down_all_through_a_long_file():
    group = '<group translate="{}"><group><trans-unit><source>A</source></trans-unit></group></group>'
    document = read(xliff((group.format("no") + group.format("yes")) * 2000))
    assert [segment.locked for segment in document.segments] == [True, False] * 2000


@pytest.mark.parametrize("encoding", ["utf-16", "windows-1252"])
def test_the_encoding_and_line_ends_are_kept(encoding):
    text = xliff('\r\n<trans-unit id="1"><source>é</source></trans-unit>').data.decode()
    document = read(file("t.xlf", text.replace("UTF-8", encoding), encoding))
    returned = written(document, {"1": "ü語"})
    assert texts(read(returned)) == [("é", "ü語")]
    assert "\r\n<trans-unit" in returned.data.decode(encoding)


def version(name, *targets):
    units = (
        f'<trans-unit id="{n}"><source>S{n}</source><target state="{state}">{text}</target></trans-unit>'
        for n, (text, state) in enumerate(targets)
    )
    return xliff("".join(units), name=name)


def test_two_versions_make_finished_work_in_either_order():
    before = version("a.xlf", ("Ein", "new"), ("Zwei", "new"), ("", "new"))
    after = version("b.xlf", ("Eins", "translated"), ("Zwo", "new"), ("Drei", "final"))
    for files in ([before, after], [after, before]):
        assert [(unit.mt, unit.post_edit, unit.mode, unit.status) for unit in read_work(files)] == [
            ("Ein", "Eins", "post-edit", "confirmed"),
            ("Zwei", "Zwo", "post-edit", "open"),
            (None, "Drei", "translate", "confirmed"),
        ]


def test_the_versions_may_be_named():
    files = [version("a.xlf", ("A", "final")), version("b.xlf", ("B", "final"))]
    (unit,) = read_work(files, Hints(roles={"a.xlf": "post_edit", "b.xlf": "mt"}))
    assert (unit.mt, unit.post_edit) == ("B", "A")


def test_one_version_alone_or_two_that_differ_are_refused():
    one, two = version("a.xlf", ("A", "final")), version("b.xlf", ("A", "final"), ("B", "final"))
    with pytest.raises(InputError, match=r"a.xlf: it holds the translation but not the MT"):
        read_work([one])
    with pytest.raises(InputError, match=r"b.xlf, segment 1: a.xlf has no such segment"):
        read_work([one, two], Hints(roles={"a.xlf": "mt"}))
