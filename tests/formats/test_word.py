import io

import docx
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from postedit.formats.reading import Hints
from tests.support.sample_files import file, read, texts, word, written


def letter():
    document = docx.Document()
    document.add_heading("Safety first", 1)
    paragraph = document.add_paragraph("Dr. Smith says: press the ")
    paragraph.add_run("red").bold = True
    paragraph.add_run(" but")
    paragraph.add_run("ton. Then see ")
    for xml in (
        '<w:bookmarkStart {} w:id="1" w:name="here"/>',
        '<w:hyperlink {} w:anchor="here"><w:r><w:t>page two</w:t></w:r></w:hyperlink>',
        '<w:r {}><w:footnoteReference w:id="1"/></w:r>',
        '<w:del {} w:id="2" w:author="a"><w:r><w:delText>not</w:delText></w:r></w:del>',
    ):
        paragraph._p.append(parse_xml(xml.format(nsdecls("w"))))
    paragraph.add_run(" now.")
    document.add_table(1, 1).cell(0, 0).text = "In a cell"
    document.sections[0].header.paragraphs[0].text = "On top"
    return read(word(document))


def test_sentences_carry_their_formatting_as_tags():
    assert [(segment.id, segment.source) for segment in letter().segments] == [
        ("1.1", "Safety first"),
        ("2.1", "Dr. Smith says: press the ⟦1⟧red⟦/1⟧ button."),
        ("2.2", "Then see ⟦1⟧page two⟦/1⟧⟦2/⟧ now."),
        ("3.1", "In a cell"),
        ("header1:1.1", "On top"),
    ]


def test_the_translation_keeps_styles_links_and_footnotes():
    translations = {
        "1.1": "Sicher",
        "2.1": "⟦1⟧Rot⟦/1⟧ drücken.",
        "2.2": "⟦1⟧Seite zwei⟦/1⟧ lesen.",
        "header1:1.1": "Oben",
    }
    result = docx.Document(io.BytesIO(written(letter(), translations).data))
    heading, paragraph = result.paragraphs
    assert (heading.text, heading.style.name) == ("Sicher", "Heading 1")
    assert paragraph.text == "Rot drücken. Seite zwei lesen."
    assert [run.text for run in paragraph.runs if run.bold] == ["Rot"]
    assert [link.text for link in paragraph.hyperlinks] == ["Seite zwei"]
    assert all(
        paragraph._p.xml.count(f"<w:{name} ") == 1 for name in ("footnoteReference", "bookmarkStart", "del")
    )
    assert (result.tables[0].cell(0, 0).text, result.sections[0].header.paragraphs[0].text) == (
        "In a cell",
        "Oben",
    )


def test_plain_text_keeps_its_layout_and_joins_wrapped_lines():
    wrapped = "This line was wrapped by an editor well before the end\r\nof its sentence."
    document = read(file("a.txt", f"Title\r\n\r\n  One.  Two.\r\n{wrapped}\r\n", "utf-16"))
    assert texts(document) == [("Title",), ("One.",), ("Two.",), (wrapped.replace("\r\n", " "),)]
    returned = written(document, {"2.1": "Eins.", "3.1": "Satz."})
    assert returned.data.decode("utf-16") == "Title\r\n\r\n  Eins.  Two.\r\nSatz.\r\n"


def test_sentences_from_chinese_get_spaces_in_english():
    hints = Hints("zh", "en")
    document = read(file("a.txt", "你好。再见。"), hints=hints)
    assert written(document, {"1.1": "Hello.", "1.2": "Bye."}, hints).data == b"Hello. Bye."
