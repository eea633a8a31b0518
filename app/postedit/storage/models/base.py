"""Column types that behave the same on SQLite and PostgreSQL."""

import re
from datetime import UTC, datetime
from typing import Annotated, Any, ClassVar

import msgspec
from sqlalchemy import BigInteger, DateTime, Dialect, ForeignKey, Integer, MetaData, Text, TypeDecorator
from sqlalchemy.orm import DeclarativeBase, mapped_column

_UNSTORABLE = re.compile("[\0\ud800-\udfff]")

# SQLite numbers rows by itself only where the key is spelled INTEGER, which there has 64 bits.
Number = BigInteger().with_variant(Integer(), "sqlite")
Id = Annotated[int, mapped_column(primary_key=True)]

NEVER_REUSE_IDS = {"sqlite_autoincrement": True}
"""For tables whose ids are in URLs, jobs or browsers, where a reused one would name another's row."""


def storable(text: str) -> str:
    """Replaces what one of the databases refuses, NUL and half a surrogate pair, keeping every offset."""
    return _UNSTORABLE.sub("\ufffd", text)


def child_of(column: str) -> ForeignKey:
    return ForeignKey(column, ondelete="CASCADE")


class SafeText(TypeDecorator[str]):
    impl = Text
    cache_ok = True

    def process_bind_param(self, value: str | None, dialect: Dialect) -> str | None:
        return value and storable(value)


class Moment(TypeDecorator[datetime]):
    """Stored as UTC without a zone, and given back with it."""

    impl = DateTime
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and (value.astimezone(UTC) if value.tzinfo else value).replace(tzinfo=None)

    def process_result_value(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.replace(tzinfo=UTC)


class Json(TypeDecorator[Any]):
    """A typed value as JSON text. Assign a new value to change it: changes in place are not seen."""

    impl = Text
    cache_ok = True

    def __init__(self, shape: Any = Any) -> None:
        super().__init__()
        self.shape = shape
        self._decoder = msgspec.json.Decoder(shape)

    def process_bind_param(self, value: Any, dialect: Dialect) -> str | None:
        return None if value is None else msgspec.json.encode(value).decode()

    def process_result_value(self, value: str | None, dialect: Dialect) -> Any:
        return None if value is None else self._decoder.decode(value)


class Base(DeclarativeBase):
    metadata = MetaData(
        naming_convention={
            "pk": "%(table_name)s_pk",
            "fk": "%(table_name)s_%(column_0_N_name)s_fk",
            "uq": "%(table_name)s_%(column_0_N_name)s_uq",
            "ix": "%(table_name)s_%(column_0_N_name)s_ix",
        }
    )
    type_annotation_map: ClassVar = {int: Number, str: SafeText, datetime: Moment}
