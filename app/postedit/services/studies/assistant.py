"""A translator's request to the assistant. The editor logs it, with what came of it."""

import logging

from postedit.core.assistant import requests
from postedit.core.errors import ConflictError, ForbiddenError
from postedit.core.mt.prompts import language_title
from postedit.engines.chat import chat
from postedit.engines.connection import ServiceError
from postedit.services.app_context import AppContext
from postedit.services.editor.links import follow_to_work
from postedit.services.mt import mt_services
from postedit.services.studies.interfaces import assistant_service, tasks_by_interface
from postedit.storage.editor import editing
from postedit.storage.studies import aids

log = logging.getLogger(__name__)


def suggest(app: AppContext, token: str, position: int, request: requests.Request) -> list[str]:
    """Waits for the service, with no transaction open. A request counts towards the cap even if it fails."""
    with app.db.read() as tx:
        link = follow_to_work(tx, token)
        rows = editing.units_after(tx, link.assignment, position - 1, 1)
        row = rows[0] if rows and rows[0].position == position and rows[0].status != "locked" else None
        if row is None or not (task := tasks_by_interface(link.project)[row.interface]).assistant:
            raise ForbiddenError("this is not offered for this segment")
        if not link.has_agreed:
            raise ForbiddenError("the terms have changed; reload the page to read them")
        service, project = assistant_service(tx, task), link.project
    if service is None:
        raise ConflictError("the assistant is not set up; tell your project manager")
    source = row.source if task.show_source else None
    request.check(source)
    with app.db.write() as tx:
        if not aids.count_request(tx, project.id, task.assistant_cap):
            raise ConflictError("this project has used all of its requests to the assistant")
    asked = requests.messages(
        request, source, *map(language_title, (project.source_lang, project.target_lang))
    )
    try:
        reply = chat(mt_services.language_model(app, service.name), asked)
    except ConflictError as error:
        # What the service said may quote an address, an account or the text, so nobody is told it.
        cause = f"its service {error.cause}" if isinstance(error, ServiceError) else str(error)
        log.warning("the assistant of project %s failed", project.id, extra={"cause": cause})
        raise ConflictError("the assistant gave no answer; try again, or go on without it") from None
    return requests.suggestions(request, reply)
