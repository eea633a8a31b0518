import io
import random
import zipfile
from datetime import timedelta

import pytest

from postedit.core.clock import now
from postedit.core.errors import NotFoundError
from postedit.core.projects.refusals import reasons
from postedit.core.projects.segments import File
from postedit.formats import reading
from postedit.services.accounts import access
from postedit.services.accounts.access import OPERATOR
from postedit.services.exports.translation import Preference, translation
from postedit.services.jobs import lifecycle
from postedit.services.projects import creation, project_changes, uploads
from postedit.services.projects.creation import NewProject
from postedit.services.projects.files import load
from postedit.services.projects.uploads import ReadOptions
from postedit.storage import blobs
from postedit.storage.models.uploads import Upload
from tests.support.app import ROWS, User, csv_file, make_project
from tests.support.exported import exported, measures
from tests.support.public_data import public
from tests.support.sample_files import sample, zipped


def uploaded(app, *files):
    job = uploads.start(app, OPERATOR, ReadOptions(), files)
    app.queue.drain()
    return job.id


def project_from(app, upload_id, name="From an upload", languages=("en", "es")):
    job = uploads.start_creating(app, OPERATOR, upload_id, NewProject(name, *languages, ("Ana",)))
    app.queue.drain()
    return access.grant(
        app, OPERATOR, lifecycle.result(lifecycle.get(app, OPERATOR, job.id), creation.Created).project_id
    )


def test_files_are_read_once_however_many_projects_they_become(app, monkeypatch):
    rows = [{**ROWS[0], "source": f"Sentence {n}"} for n in range(7)]
    monkeypatch.setattr("postedit.storage.projects.uploads._SEGMENTS_A_PART", 3)
    upload_id = uploaded(app, csv_file(rows), csv_file(ROWS, "more.csv"))
    monkeypatch.delattr(creation, "read")
    for name in ("One", "Two"):
        found = measures(app, project_from(app, upload_id, name))
        assert [row["source"] for row in found] == [row["source"] for row in rows + ROWS]


def test_an_upload_that_is_kept_on_disk_makes_the_project_that_its_files_make(sqlite_app, monkeypatch):
    rows = [{**row, "topic": "law", "mt": f"<minor>{row['mt']}</minor>"} for row in ROWS]
    files = [csv_file(rows), *load([public("phrase/input-file-1-en-cs-T.mxliff")])]
    direct = make_project(sqlite_app, files=files, languages=("en", "cs"))
    monkeypatch.setattr(blobs, "IN_MEMORY_BYTES", 0)
    monkeypatch.setattr("postedit.core.projects.segments.LARGE_BYTES", 0)
    monkeypatch.setattr("postedit.core.disk_list.FEW", 2)
    stored = project_from(sqlite_app, uploaded(sqlite_app, *files), languages=("en", "cs"))
    assert measures(sqlite_app, stored) == measures(sqlite_app, direct)


def test_a_stored_upload_makes_the_project_that_its_files_make(sqlite_app):
    files = load([public("phrase/input-file-1-en-cs-T.mxliff")])
    stored = project_from(sqlite_app, uploaded(sqlite_app, *files), languages=("", ""))
    direct = make_project(sqlite_app, files=files, languages=("", ""))
    assert measures(sqlite_app, stored) == measures(sqlite_app, direct)
    assert exported(sqlite_app, stored, "translation") == exported(sqlite_app, direct, "translation")


@pytest.mark.parametrize("format", ["docx", "pptx", "xlsx", "tsv", "tmx", "xliff", "po", "html", "zip"])
def test_a_file_that_is_read_from_the_database_gives_what_it_gives_in_memory(sqlite_app, monkeypatch, format):
    monkeypatch.setattr(blobs, "IN_MEMORY_BYTES", 0)
    files = [zipped("all.zip", [*sample("docx"), *sample("srt")])] if format == "zip" else sample(format)
    with monkeypatch.context() as patched:
        if format in ("docx", "pptx", "tmx", "xliff", "zip"):
            whole = blobs.StoredFile.data.fget
            never_whole = property(lambda file: pytest.fail(file.name) if file.name else whole(file))
            patched.setattr(blobs.StoredFile, "data", never_whole)
        job = uploads.start(sqlite_app, OPERATOR, ReadOptions("en", "de"), files)
        sqlite_app.queue.drain()
        stored = project_from(sqlite_app, job.id, languages=("en", "de"))
    direct = make_project(sqlite_app, files=files, languages=("en", "de"))
    assert measures(sqlite_app, stored) == measures(sqlite_app, direct)
    files = [translation(sqlite_app, grant, Preference()).files for grant in (stored, direct)]
    assert files[0] == files[1]


def test_a_large_document_is_stored_once_and_erased_with_its_last_project(sqlite_app):
    app, [docx], picture = sqlite_app, sample("docx"), random.Random(0).randbytes(5 * 2**20)
    packed = io.BytesIO(docx.data)
    with zipfile.ZipFile(packed, "a") as parts:
        parts.writestr("word/media/photo.jpeg", picture)

    def copies_on_disk():
        app.db.forget_erased()
        return (app.settings.home / "postedit.sqlite").read_bytes().count(picture[3_000_000:3_000_016])

    first = project_from(app, uploaded(app, File(docx.name, packed.getvalue())))
    second = access.grant(app, OPERATOR, creation.copy(app, first, "Again", ["Ben"]).project_id)
    assert copies_on_disk() == 1
    project_changes.delete(app, first, first.project.name)
    assert translation(app, second, Preference()).files[0].data == packed.getvalue()
    project_changes.delete(app, second, "Again")
    assert copies_on_disk() == 0


def test_the_usable_files_beside_a_refused_one_are_read_once(sqlite_app, monkeypatch):
    read, documents = [], reading._documents
    monkeypatch.setattr(
        reading, "_documents", lambda file, *more: read.append(file.name) or documents(file, *more)
    )
    upload_id = uploaded(sqlite_app, csv_file(), File("broken.docx", b"PK"), File("empty.pptx", b""))
    assert sorted(read) == ["broken.docx", "empty.pptx", "segments.csv"]
    assert "empty.pptx: it is empty" in reasons(uploads.get(sqlite_app, OPERATOR, upload_id).preview.refused)


def test_a_file_of_several_languages_is_read_again_for_the_one_that_the_project_names(sqlite_app):
    upload_id = uploaded(sqlite_app, File("all.csv", b"source,de,fr,es\nCat,Katze,Chat,Gato\n"))
    drafts = [
        measures(sqlite_app, project_from(sqlite_app, upload_id, to, ("en", to)))[0]["mt"]
        for to in ("fr", "de")
    ]
    assert drafts == ["Chat", "Katze"]


def test_an_upload_is_its_senders_alone_and_goes_after_two_days(app):
    upload_id = uploaded(app, csv_file())
    with pytest.raises(NotFoundError):
        uploads.get(app, User(app).actor, upload_id)
    uploads.sweep(app)
    assert uploads.get(app, OPERATOR, upload_id).preview.systems == ["MT"]
    with app.db.write() as tx:
        tx.get_one(Upload, upload_id).touched_at = now() - timedelta(days=3)
    uploads.sweep(app)
    with pytest.raises(NotFoundError):
        uploads.get(app, OPERATOR, upload_id)
