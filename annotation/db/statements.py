"""Runs a save's statements. PostgreSQL takes longer to plan one than to run it, so it plans each once."""

from collections.abc import Sequence
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

from django.db import connection
from django.db.backends.utils import CursorWrapper

# A plan that was made while a table was small would otherwise go on reading all of it.
USE_INDEXES = "SET LOCAL enable_seqscan = off"

_prepared_on: WeakKeyDictionary[Any, list[str]] = WeakKeyDictionary()


class Statement(NamedTuple):
    sql: str
    parameters: Sequence[Any]


def rows_of(sql: str, *parameters: Any) -> list[tuple[Any, ...]]:
    with connection.cursor() as cursor:
        _execute(cursor, [Statement(sql, parameters)])
        return cursor.fetchall()


def run_together(*statements: Statement) -> None:
    with connection.cursor() as cursor:
        _execute(cursor, statements)


def _execute(cursor: CursorWrapper, statements: Sequence[Statement]) -> None:
    """On PostgreSQL, in one round trip."""
    if cursor.db.vendor == "postgresql":
        calls = [_call(cursor, each) for each in statements]
        parameters = [value for each in statements for value in each.parameters]
        cursor.execute("; ".join([USE_INDEXES, *calls]), parameters)
    else:
        for each in statements:
            cursor.execute(each.sql, each.parameters)


def _call(cursor: CursorWrapper, statement: Statement) -> str:
    prepared, count = _prepared_on.setdefault(cursor.db.connection, []), len(statement.parameters)
    if statement.sql not in prepared:
        numbered = statement.sql % tuple(f"${number + 1}" for number in range(count))
        cursor.execute(f"PREPARE save_{len(prepared)} AS {numbered}")
        prepared.append(statement.sql)
    return f"EXECUTE save_{prepared.index(statement.sql)} ({', '.join(['%s'] * count)})"
