"""Files against memories with no project: for the command line."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager

from postedit.core.exports.tables import Column, Table
from postedit.core.memory.analysis import analyse
from postedit.core.progress import Progress
from postedit.core.projects.design import Design
from postedit.core.projects.segments import Document, File
from postedit.services.accounts.access import OPERATOR
from postedit.services.app_context import open_app
from postedit.services.memory import management, pretranslating, project_links, searching
from postedit.services.memory.searching import Memories
from postedit.services.projects.files import segments_table
from postedit.services.projects.naming import clean_language


@contextmanager
def opened(
    files: Sequence[File], names: Sequence[str], documents: Sequence[Document], typed: tuple[str, str]
) -> Iterator[Memories]:
    """The database is opened only for stored memories, which have `names`."""
    source, target = typed[0] or documents[0].source_lang, typed[1] or documents[0].target_lang
    languages = source and clean_language(source, "source"), target and clean_language(target, "target")
    memories = searching.in_files(files, languages)
    with ExitStack() as stack:
        if names:
            app = stack.enter_context(open_app())
            ids = tuple(management.grant_by_name(app, "memory", name).resource.id for name in names)
            with app.db.read() as tx:
                chosen = project_links.chosen(tx, OPERATOR, project_links.ResourceChoice(ids), languages)
            memories = searching.stored(app, chosen)
        yield memories


def pretranslated_table(
    documents: Sequence[Document], memories: Memories, design: Design, progress: Progress
) -> Table:
    documents = pretranslating.pretranslate(documents, memories, design, gets_mt=False, progress=progress)
    return segments_table(documents, pretranslated=True)


def analysis_table(
    documents: Sequence[Document], memories: Memories, design: Design, progress: Progress
) -> Table:
    """Whatever has no match is taken to get MT, as in a quote."""
    lines = pretranslating.priced(
        pretranslating.analysed(documents, memories, progress), design, gets_mt=True
    )
    columns = (Column("band"), Column("segments", int), Column("words", int))
    return Table("analysis", columns, [(one.band, one.segments, one.words) for one in analyse(lines)])
