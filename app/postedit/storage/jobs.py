"""Queries on jobs."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from sqlalchemy import Select, delete, func, select, update
from sqlalchemy.orm import defer

from postedit.core.clock import now
from postedit.storage import blobs
from postedit.storage.blobs import StoredFile
from postedit.storage.database import Database, Transaction, insert_many
from postedit.storage.deleting import delete_in_steps
from postedit.storage.models.blobs import Blob
from postedit.storage.models.jobs import Job, JobFile
from postedit.storage.models.uploads import UploadPart
from postedit.storage.models.work import UnitRow


def claim(tx: Transaction, job_id: int) -> Job | None:
    """The job, unless another worker has it or it is over."""
    return tx.scalar(
        update(Job)
        .where(Job.id == job_id, Job.status == "queued")
        .values(status="running", attempts=Job.attempts + 1, done=0, total=0, touched_at=now())
        .returning(Job)
    )


def beat(tx: Transaction, job_id: int, done: int, total: int) -> bool:
    """Gives whether the job has been asked to stop."""
    alive = update(Job).where(Job.id == job_id).values(done=done, total=total, touched_at=now())
    return bool(tx.scalar(alive.returning(Job.cancelling)))


def note_stored(tx: Transaction, job_id: int | None, result: object) -> None:
    """In the transaction that makes a job's change. If it is cut off after that, it must not make it again."""
    tx.execute(update(Job).where(Job.id == job_id).values(result=result))


def mark_error_seen(tx: Transaction, job_id: int) -> None:
    tx.execute(update(Job).where(Job.id == job_id, Job.error != "").values(error_seen=True))


def needing_attention(tx: Transaction, account_id: int | None) -> Sequence[Job]:
    unseen = Job.status.in_(("refused", "failed")) & ~Job.error_seen
    query = select(Job).where(Job.account_id == account_id, Job.status.in_(("queued", "running")) | unseen)
    return tx.scalars(query.order_by(Job.id.desc()).limit(20)).all()


def silent_for(tx: Transaction, silence: timedelta) -> Sequence[Job]:
    return tx.scalars(_silent(silence).with_for_update(skip_locked=True)).all()


def silent_ids(tx: Transaction, silence: timedelta) -> Sequence[int]:
    """Takes no lock."""
    return tx.scalars(_silent(silence).with_only_columns(Job.id)).all()


def _silent(silence: timedelta) -> Select[Job]:
    """A sign of life from the future is none: the clock has been set back since."""
    is_alive = Job.touched_at.between(now() - silence, now() + silence)
    return select(Job).where(Job.status.in_(("queued", "running")), ~is_alive)


def of_project(tx: Transaction, project_id: int, statuses: Sequence[str], name: str = "") -> Sequence[Job]:
    """The newest first, without their results."""
    query = select(Job).where(Job.project_id == project_id, Job.status.in_(statuses))
    if name:
        query = query.where(Job.name == name)
    return tx.scalars(query.options(defer(Job.result)).order_by(Job.id.desc()).limit(20)).all()


def add_files(tx: Transaction, job_id: int, added: Sequence[StoredFile], *, output: bool) -> None:
    rows = ({"job_id": job_id, "output": output, "name": one.name, "blob_id": one.blob_id} for one in added)
    insert_many(tx, JobFile, rows)


def files(db: Database, job_id: int, *, output: bool) -> list[StoredFile]:
    query = select(JobFile.name, Blob.id, Blob.size).select_from(JobFile).join(Blob)
    with db.read() as tx:
        rows = tx.execute(
            query.where(JobFile.job_id == job_id, JobFile.output == output).order_by(JobFile.id)
        )
        return [blobs.file(db, *row) for row in rows]


def is_small(tx: Transaction, job: Job, upload_id: int | None, most_bytes: int, most_units: int) -> bool:
    """Whether the job's files, upload and project are within these sizes."""
    own = select(func.sum(Blob.size)).join(JobFile).where(JobFile.job_id == job.id)
    uploaded = (
        select(func.sum(Blob.size))
        .join(UploadPart)
        .where(UploadPart.upload_id == upload_id, UploadPart.kind != "original")
    )
    one_too_many = select(UnitRow.id).where(UnitRow.project_id == job.project_id).offset(most_units).limit(1)
    return (tx.scalar(own) or 0) + (tx.scalar(uploaded) or 0) <= most_bytes and not tx.scalar(one_too_many)


def delete_one(tx: Transaction, job_id: int) -> None:
    tx.execute(delete(Job).where(Job.id == job_id))


def delete_older(db: Database, moment: datetime) -> None:
    delete_in_steps(db, Job, (Job.touched_at < moment) & Job.status.not_in(("queued", "running")))


def delete_of_project(tx: Transaction, project_id: int) -> None:
    """Drops finished jobs with their stored results, which may hold what has since been erased."""
    tx.execute(delete(Job).where(Job.project_id == project_id, Job.status.not_in(("queued", "running"))))
