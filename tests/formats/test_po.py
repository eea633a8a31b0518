import shutil
import subprocess

import pytest

from postedit.core.errors import InputError
from postedit.formats.reading import Hints
from tests.support.public_data import public
from tests.support.sample_files import file, on_disk, read, texts, written

TEMPLATE = r"""msgid ""
msgstr ""
"Content-Type: text/plain; charset=CHARSET\n"
"Plural-Forms: nplurals=INTEGER; plural=EXPRESSION;\n"

#. On the start page
#, fuzzy, c-format
#| msgid "Old"
msgctxt "menu"
msgid ""
"Say \"hi\" "
"now\n"
msgstr ""

msgid "%d file"
msgid_plural "%d files"
msgstr[0] ""
msgstr[1] ""

#~ msgid "Gone"
#~ msgstr "Weg"
"""
POLISH = Hints("en", "pl")


def test_a_template_gets_the_plural_forms_of_its_language():
    document = read(file("t.pot", TEMPLATE), hints=POLISH)
    assert texts(document) == [('Say "hi" now',), ("%d file",), ("%d files",), ("%d files",)]
    assert document.segments[0].notes == ("menu", "On the start page")


@pytest.mark.skipif(not shutil.which("msgfmt"), reason="gettext is not installed")
def test_gettext_accepts_what_is_written():
    translations = {"1": 'Cześć\n"ty"', "2[0]": "%d plik", "2[1]": "%d pliki", "2[2]": "%d plików"}
    returned = written(read(file("t.pot", TEMPLATE), hints=POLISH), translations, POLISH)
    checked = subprocess.run(
        ["msgfmt", "-c", "--statistics", "-o", "-", "-"], input=returned.data, capture_output=True
    )
    assert checked.returncode == 0, checked.stderr
    assert b"2 translated messages." in checked.stderr
    assert returned.name == "t.po"
    assert '#, c-format\nmsgctxt "menu"' in returned.data.decode()


def test_only_the_translated_lines_change():
    original = on_disk(public("po/Test_DrupalRussianCP1251.po"))
    returned = written(read(original), {"1": "Привет"})
    changed = set(returned.data.splitlines()) - set(original.data.splitlines())
    assert changed == {'msgstr "Привет"'.encode("cp1251")}


def test_a_line_that_is_not_po_is_named():
    with pytest.raises(InputError, match=r"t.po, line 2: 'msgstr \"a'"):
        read(file("t.po", 'msgid "a"\nmsgstr "a\n'))
