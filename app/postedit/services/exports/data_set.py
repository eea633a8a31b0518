"""A study as a data set that can be published: tables without names, their dictionary, the design and a data card."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import chain, islice

from postedit.core.exports.tables import Cell, Column, Table
from postedit.core.projects.interfaces import Condition
from postedit.core.projects.segments import File, StreamedFile
from postedit.formats.tables.output import dictionary_table, table_chunks
from postedit.services.projects import creation, design_files
from postedit.storage.models.projects import Project
from postedit.version import __version__

_LEFT_OUT = frozenset(
    {"opened_at", "consented_at", "consent_text", "earlier_consents", "participant_id", "completion_code"}
)
"""When someone worked can tell who they are, and the terms may hold their rate."""
_CONTENTS = {
    "measures": "a row for each segment and translator: texts, times, pauses, keys, HTER and ratings",
    "sentences": "the same work, sentence by sentence",
    "events": "every key, edit and caret move, with its time since the segment was opened",
    "questionnaires": "a row for each translator, with their answers",
    "systems": "the service, model and prompt behind the MT that was fetched",
}


@dataclass(slots=True)
class _Counts:
    """Gathered while the tables are written, so that the card describes these very files."""

    rows: Counter[str] = field(default_factory=Counter)
    conditions: Counter[Condition] = field(default_factory=Counter)
    translators: set[Cell] = field(default_factory=set)
    segments: set[tuple[Cell, Cell]] = field(default_factory=set)
    excluded: int = 0

    def add(self, table: str, row: Mapping[str, Cell]) -> None:
        self.rows[table] += 1
        if table != "measures" or row["status"] != "confirmed":
            return
        if row["excluded_because"]:
            self.excluded += 1
        else:
            self.conditions[Condition(str(row["system"]), str(row["interface"] or ""))] += 1
            self.translators.add(row["translator"])
            self.segments.add((row["document"], row["segment_id"]))


def files(project: Project, tables: Iterable[Table], format: str) -> Iterator[File]:
    """The tables must be pseudonymised. Read each file before taking the last, the card, which counts their rows."""
    counts, columns = _Counts(), dict[str, Column]()
    for table in tables:
        public = _public(table, counts)
        if first := list(islice(rows := iter(public.rows), 1)):
            columns |= {column.name: column for column in public.columns if column.name not in columns}
            whole = Table(public.name, public.columns, chain(first, rows))
            yield StreamedFile(f"{table.name}.{format}", 0, partial(table_chunks, whole, format))
    yield File(f"dictionary.{format}", b"".join(table_chunks(dictionary_table(columns.values()), format)))
    setup = creation.setup_of(project)
    # The address holds the code by which the recruiting platform pays.
    yield File(
        "design.json", design_files.write(replace(setup, task=replace(setup.task, completion_address="")))
    )
    yield File("README.md", _card(project, counts, format).encode())


def _public(table: Table, counts: _Counts) -> Table:
    names = [column.name for column in table.columns]
    columns = [column for column in table.columns if column.name not in _LEFT_OUT]

    def rows() -> Iterator[Sequence[Cell]]:
        for cells in table.rows:
            row = dict(zip(names, cells, strict=True))
            if row.get("excluded_because"):
                row["excluded_because"] = "excluded"  # A manager's own words may name someone.
            if table.name == "events" and row["kind"] == "open":
                row["head"] = None
            counts.add(table.name, row)
            yield [row[column.name] for column in columns]

    return Table(table.name, columns, rows())


def _code(text: str) -> str:
    """Users' text, so that it stays text in Markdown."""
    return "`" + " ".join(text.replace("`", "'").replace("|", "/").split()) + "`"


def _card(project: Project, counts: _Counts, format: str) -> str:
    design, task = project.design, project.task
    free_text = [f"`answer_{question.id}`" for question in task.all_questions if question.kind == "text"]
    lines = [
        f"# {_code(project.name)}: post-editing data",
        "",
        *(["**Some or all of this work is simulated.**", ""] if project.simulated else []),
        f"{len(counts.translators):,} translator(s) worked on {len(counts.segments):,} segment(s) from "
        f"{_code(project.source_lang or '?')} into {_code(project.target_lang or '?')}. That gave "
        f"{counts.conditions.total():,} confirmed unit(s), and {counts.excluded:,} more that were excluded.",
        "",
        "| system | interface | confirmed units |",
        "| --- | --- | --- |",
        *(
            f"| {_code(system)} | {_code(interface) if interface else ''} | {count:,} |"
            for (system, interface), count in sorted(counts.conditions.items())
        ),
        "",
        "## Files",
        "",
        "| file | rows | holds |",
        "| --- | --- | --- |",
        *(f"| `{name}.{format}` | {count:,} | {_CONTENTS[name]} |" for name, count in counts.rows.items()),
        f"| `dictionary.{format}` | | the type, unit and meaning of every column |",
        "| `design.json` | | the settings, questions and instructions, with which the study can be run again |",
        "",
        "## How it was made",
        "",
        f"It was exported by postedit {__version__}. The distribution of the work was `{design.distribution}`, with "
        f"the seed {design.seed}, and the unit of work was the {design.unit}. Practice segments and attention checks "
        f"are left out. The measures have the signature {_code(project.signature)}. "
        f"`postedit report measures.{format}` makes the report from this data.",
        "",
        "## Personal data",
        "",
        "Translators are named P01, P02 and so on. Their names, recruiting ids, completion codes, browsers, rates "
        "and the dates and times of their work are left out, and so are the reasons for exclusions. The data is "
        "pseudonymous, and not anonymous: the rhythm of someone's typing can identify them.",
        "",
        "## To be filled in before publishing",
        "",
        "- The authors, and how to cite the data.",
        "- Its licence, and the origin and licence of the source texts and the MT.",
        "- Who the translators were, how they were recruited and paid, and the ethics approval.",
        "- That the consent covers publication. Its project-specific part is `consent` in `design.json`.",
        f"- That no free text names anyone: {', '.join(dict.fromkeys(['`answer_comment`', *free_text]))}, the "
        "labels that came with the segments, and what was typed in `events`.",
    ]
    return "\n".join(lines) + "\n"
