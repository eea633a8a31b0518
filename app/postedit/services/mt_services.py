"""The MT services that an administrator has set up. No function here gives a key back."""

import re
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal

from postedit.core.errors import ConflictError, InputError, NotFoundError
from postedit.core.segments import FROM_SCRATCH
from postedit.engines.client import PROTOCOLS
from postedit.services import mt_keys, naming
from postedit.services.access import Actor, audit
from postedit.services.workbench import Workbench
from postedit.storage import mt
from postedit.storage.database import Transaction
from postedit.storage.models.mt import MtService

if TYPE_CHECKING:
    Kind = str
else:
    Kind = Literal[*PROTOCOLS]
TITLES = {kind: protocol.title for kind, protocol in PROTOCOLS.items()}


@dataclass(frozen=True, slots=True)
class NewService:
    name: str
    kind: Kind
    url: str = ""
    """Where empty, the service's public address."""
    key: str = field(default="", repr=False)
    region: str = ""
    """For Microsoft."""
    model: str = ""
    """The model of an OpenAI-compatible service, or Microsoft's custom category."""


@dataclass(frozen=True, slots=True)
class Service:
    id: int
    name: str
    kind: str
    url: str
    region: str
    model: str
    has_key: bool


def listed(bench: Workbench) -> list[Service]:
    with bench.db.read() as tx:
        return [_shown(service) for service in mt.services(tx)]


def add(bench: Workbench, actor: Actor, new: NewService) -> Service:
    """The address cannot be changed afterwards, since that would send the stored key somewhere else."""
    name, key = naming.clean_name(new.name, "a service"), _header_safe(new.key, "key")
    protocol = PROTOCOLS[new.kind]
    url = new.url.strip().rstrip("/") or protocol.usual_url(key)
    if not re.fullmatch(r"https?://([\w.-]+|\[[\da-fA-F:]+\])(:\d{1,5})?(/[\w./~%-]*)?", url, re.ASCII):
        raise InputError(
            "give the service's address, starting with https:// or http://, with no password or query"
        )
    if protocol.needs_model and not new.model.strip():
        raise InputError("name the model to use")
    service = MtService(
        name=name,
        kind=new.kind,
        url=url,
        region=_header_safe(new.region, "region"),
        model=new.model.strip(),
        sealed_key=mt_keys.seal(bench.settings, key),
    )
    with bench.db.write() as tx:
        if name == FROM_SCRATCH or any(other.name == name for other in mt.services(tx)):
            raise ConflictError(f"the name {name!r} is taken")
        tx.add(service)
        audit(tx, actor, "added an MT service", f"{name} at {url}")
    return _shown(service)


def set_key(bench: Workbench, actor: Actor, service_id: int, key: str) -> None:
    sealed = mt_keys.seal(bench.settings, _header_safe(key, "key"))
    with bench.db.write() as tx:
        service = _service(tx, service_id)
        service.sealed_key = sealed
        audit(tx, actor, "changed an MT service's key", service.name)


def remove(bench: Workbench, actor: Actor, service_id: int) -> None:
    with bench.db.write() as tx:
        service = _service(tx, service_id)
        tx.delete(service)
        audit(tx, actor, "removed an MT service", service.name)


def _header_safe(value: str, what: str) -> str:
    if not re.fullmatch(r"[!-~]{0,2000}", value.strip()):
        raise InputError(f"the {what} may hold only ASCII letters, digits and signs, with no spaces")
    return value.strip()


def _service(tx: Transaction, service_id: int) -> MtService:
    service = tx.get(MtService, service_id)
    if service is None:
        raise NotFoundError("there is no such MT service")
    return service


def _shown(one: MtService) -> Service:
    return Service(one.id, one.name, one.kind, one.url, one.region, one.model, bool(one.sealed_key))
