"""How one project's texts are checked."""

import hashlib
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass

from postedit.core.projects.modes import MODES
from postedit.core.projects.presets import Setup
from postedit.core.projects.task import Task
from postedit.core.qa.checker import RULES, Checker, Translations
from postedit.core.qa.checks import CHECKS
from postedit.core.qa.declaration import Issue, Subject
from postedit.core.qa.prose import Prose
from postedit.services.app_context import AppContext
from postedit.services.memory import project_links
from postedit.services.qa import dictionaries
from postedit.services.studies.interfaces import tasks_by_interface
from postedit.storage.database import Transaction
from postedit.storage.memory import resources
from postedit.storage.models.projects import Project
from postedit.storage.projects import project_rows
from postedit.storage.qa import texts
from postedit.storage.qa.texts import TextRow

_MOST_CACHED = 32
_checkers: dict[str, Checker] = {}
"""Kept, so that a pause in someone's typing does not cost the reading of a glossary."""


@dataclass(frozen=True, slots=True)
class Rules:
    checker: Checker
    signature: str
    """Changes with whatever could change an issue, apart from the texts."""
    tasks: Mapping[str, Task]
    """By interface."""
    compares_translators: bool
    """Only in production work does anyone learn what a colleague wrote."""

    def translations(self, rows: Iterable[TextRow], final: Mapping[int, str]) -> Translations:
        return Translations(
            (self._repetition(row), row.segment_number, final.get(row.id, row.text or ""))
            for row in rows
            if is_translation(row) and row.source and not row.practice
        )

    def other_translations(self, row: TextRow, text: str, translations: Translations) -> list[str]:
        if row.practice or not self.tasks[row.interface].show_source:
            return []
        return translations.other_than(self._repetition(row), row.segment_number, text)

    def issues(self, row: TextRow, text: str, other_translations: list[str]) -> list[Issue]:
        """A source that is hidden from the translator is left out, since a message would quote it."""
        has_source, details = row.source is not None and self.tasks[row.interface].show_source, row.details
        source = Prose((row.source if has_source else row.mt) or "")
        length, subtitle = (details.max_length, details.subtitle) if details else (None, None)
        return self.checker.issues(
            Subject(Prose(text), source, has_source, length, subtitle, other_translations)
        )

    def _repetition(self, row: TextRow) -> Hashable:
        return row.source if self.compares_translators else (row.source, row.assignment_id)


def is_translation(row: TextRow) -> bool:
    return row.status == "confirmed" and MODES[row.mode].edits


def owner_of_settings(tx: Transaction, project: Project) -> Project:
    """A review step has the word list and the checks of the project that it reviews."""
    return project_rows.require(tx, project.reviews_id) if project.reviews_id else project


def rules_of(app: AppContext, tx: Transaction, project: Project) -> Rules:
    owner, tasks = owner_of_settings(tx, project), tasks_by_interface(project)
    glossaries = project_links.read_by(tx, owner.id, "glossary")
    languages, words, off = (
        (project.source_lang, project.target_lang),
        owner.task.word_list,
        owner.task.checks_off,
    )
    dictionary = dictionaries.find(app.settings, project.target_lang)
    named = dictionary and (dictionary.path.name, dictionary.size)
    states = [(one.id, one.revision, one.changed_at) for one in glossaries]
    digest = _digest(RULES, list(CHECKS), languages, states, named, words, off)
    if (checker := _checkers.get(digest)) is None:
        if len(_checkers) >= _MOST_CACHED:
            _checkers.clear()
        checker = _checkers[digest] = Checker(
            *languages,
            terms=resources.terms(tx, glossaries),
            in_dictionary=dictionaries.opened(dictionary) if dictionary else None,
            words=words,
            off=off,
        )
    shared = Setup(owner.design, owner.task).is_production
    # When a translator is erased, nothing else tells their colleagues' repetitions.
    people = texts.assignment_ids(tx, project.id) if shared else None
    shown = {name: task.show_source for name, task in tasks.items()}
    return Rules(checker, _digest(digest, people, shown), tasks, shared)


def _digest(*parts: object) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:16]
