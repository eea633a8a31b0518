"""Finding rows by a list of their keys, always through the index.

PostgreSQL treats `IN (SELECT …)` as a join. With a plan from when the table was small, it then reads the whole table.
"""

from collections.abc import Iterable
from typing import Any

import msgspec
from sqlalchemy import ColumnElement, Select, Text, bindparam, cast, select
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.sql.functions import FunctionElement
from sqlalchemy.types import TypeEngine


class _Among(FunctionElement[Any]):
    inherit_cache = True


class _Elements(FunctionElement[str]):
    name = "elements"
    inherit_cache = True


@compiles(_Among)
def _among(element: _Among, compiler: Any, **options: Any) -> str:
    column, keys = (compiler.process(part, **options) for part in element.clauses)
    return f"{column} IN {keys}" if compiler.dialect.name == "sqlite" else f"{column} = ANY (ARRAY{keys})"


@compiles(_Elements)
def _elements(element: _Elements, compiler: Any, **options: Any) -> str:
    text = compiler.process(element.clauses, **options)
    return (
        f"json_each({text})"
        if compiler.dialect.name == "sqlite"
        else f"json_array_elements_text({text}::json)"
    )


def among(column: Any, keys: Select[*tuple[Any, ...]]) -> FunctionElement[Any]:
    return _Among(column, keys.scalar_subquery())


def among_listed(column: Any, parameter: str = "ids") -> FunctionElement[Any]:
    return among(column, select(listed_key(column.type, parameter)))


def listed_key(kind: TypeEngine[Any], parameter: str = "ids") -> ColumnElement[Any]:
    """The parameter is one text from `listed`, so that a statement is prepared once for any number of keys."""
    return cast(_Elements(bindparam(parameter, type_=Text)).table_valued("value").c.value, kind)


def listed(keys: Iterable[Any]) -> str:
    return msgspec.json.encode(sorted(keys)).decode()
