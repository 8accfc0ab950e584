"""Moves many rows at once, several times faster than the ORM."""

from collections.abc import Iterable, Sequence
from typing import Any

from django.db import connection, models
from psycopg2.extras import execute_values

from annotation.db.turns import in_turns


def insert_rows(
    model: type[models.Model], columns: Sequence[str], rows: Iterable[Sequence[Any]], total: int = 0
) -> None:
    """In turns. The values must be ready for the database: JSON as text, for one."""
    insert, blanks = _insert_into(model, columns), ", ".join(["%s"] * len(columns))

    def write(batch: list[Sequence[Any]]) -> None:
        with connection.cursor() as cursor:
            if connection.vendor == "postgresql":
                execute_values(cursor, f"{insert} VALUES %s", batch, page_size=2_000)
            else:
                cursor.executemany(f"{insert} VALUES ({blanks})", batch)

    in_turns(rows, write, doing=f"Storing {model._meta.verbose_name_plural}", total=total)


def insert_copies(original: models.Model, column: str, values: Sequence[int | None]) -> None:
    """A row for each value, which is like the unsaved `original` in every other column."""
    if not values:
        return
    fields = [
        each for each in original._meta.concrete_fields if not each.primary_key and each.attname != column
    ]
    shared = [each.get_db_prep_save(getattr(original, each.attname), connection) for each in fields]
    columns = [column, *(each.attname for each in fields)]
    insert_rows(type(original), columns, [(value, *shared) for value in values])


def insert_selected(
    model: type[models.Model], columns: Sequence[str], rows: models.QuerySet[Any, Any]
) -> None:
    """Copy what a query selects, without its leaving the database."""
    select, parameters = rows.query.sql_with_params()
    with connection.cursor() as cursor:
        cursor.execute(f"{_insert_into(model, columns)} {select}", parameters)


def without_key(column: str, key: str) -> models.Func:
    """For an update that takes one key, a slug, out of a JSON object."""
    if connection.vendor == "postgresql":
        return models.Func(
            column,
            models.Value(key),
            template="%(expressions)s",
            arg_joiner=" - ",
            output_field=models.JSONField(),
        )
    return models.Func(
        column, models.Value(f'$."{key}"'), function="json_remove", output_field=models.JSONField()
    )


def _insert_into(model: type[models.Model], columns: Sequence[str]) -> str:
    quote = connection.ops.quote_name
    return f"INSERT INTO {quote(model._meta.db_table)} ({', '.join(map(quote, columns))})"
