"""Long writes, cut into short transactions, since SQLite has one writer and saves have to get their turn."""

import math
import time
from collections.abc import Callable, Iterable
from contextvars import ContextVar
from functools import partial
from itertools import islice
from operator import length_hint
from typing import Any

from django.db import connection, models

from annotation.db.transactions import writing
from annotation.models.files import FilePart

TURN_SECONDS = 0.03
FIRST_BATCH, LARGEST_BATCH = 2, 5_000
GROWTH = 8
# On SQLite, the pause for the saves that have queued up, as a multiple of the last turn.
SHORT_REST, LONG_REST = 0.5, 4
IDS_AT_ONCE = 20_000

# Told after each turn what is being done, how many items are done, and of how many.
watcher: ContextVar[Callable[[str, int, int], None] | None] = ContextVar("watcher", default=None)


def in_turns[Item](
    items: Iterable[Item],
    write: Callable[[list[Item]], object],
    *,
    doing: str = "",
    total: int = 0,
    largest_batch: int = LARGEST_BATCH,
    rest: float = SHORT_REST,
) -> None:
    """Each batch is committed by itself, unless the caller has a transaction open.

    Its size follows the time that the last one took, since a row may hold one number or a whole article.
    `doing` says on a page what it waits for. `total` is for items that cannot be counted beforehand.
    """
    remaining = iter(items)
    if connection.in_atomic_block:
        while batch := list(islice(remaining, largest_batch)):
            write(batch)
        return
    size, seconds, shortest = FIRST_BATCH, 0.0, math.inf
    done, total = 0, total or length_hint(items)
    while batch := list(islice(remaining, size)):
        if connection.vendor == "sqlite":
            time.sleep(seconds * rest)
        with writing():
            start = time.perf_counter()
            write(batch)
        seconds = time.perf_counter() - start
        # On a slow disk even the smallest commit takes long, and smaller batches would not help.
        shortest = min(shortest, seconds)
        growth = min(max(TURN_SECONDS, 2 * shortest) / seconds, GROWTH)
        size = max(1, min(int(size * growth), largest_batch))
        done += len(batch)
        if doing and (tell := watcher.get()):
            tell(doing, done, total)


def delete_in_turns(rows: models.QuerySet[Any]) -> None:
    """What depends on the rows goes first, so that no batch is large. The store refuses protected rows.

    The ORM's own `delete` would look for dependants again in every batch, which takes ten times as long.
    """
    model = rows.model
    if not rows.exists():
        return
    for relation in model._meta.get_fields(include_hidden=True):
        if isinstance(relation, models.ManyToOneRel):
            key = relation.field
            dependants = key.model._base_manager.filter(**{f"{key.name}__in": rows.values("pk")})
            if relation.on_delete is models.CASCADE:
                delete_in_turns(dependants)
            elif relation.on_delete is models.SET_NULL:
                _until_none_is_left(dependants, partial(_clear, key))
    _until_none_is_left(rows, partial(_delete, model))


def all_ids(rows: models.QuerySet[Any]) -> list[Any]:
    """Fetched in chunks, since one call that makes a million rows would keep the interpreter from saves."""
    return list(rows.values_list("pk", flat=True).iterator(IDS_AT_ONCE))


def _until_none_is_left(rows: models.QuerySet[Any], remove: Callable[[list[Any]], object]) -> None:
    largest_batch = FilePart.AT_ONCE if issubclass(rows.model, FilePart) else LARGEST_BATCH
    doing = f"Deleting {rows.model._meta.verbose_name_plural}"
    # In the order of storage, or each batch would rewrite a page for every row.
    while found := all_ids(rows.order_by("pk")):
        in_turns(found, remove, doing=doing, largest_batch=largest_batch)


def _clear(key: models.ForeignKey[Any, Any], ids: list[Any]) -> None:
    key.model._base_manager.filter(pk__in=ids).update(**{key.name: None})


def _delete(model: type[models.Model], ids: list[Any]) -> None:
    key, quote = model._meta.pk, connection.ops.quote_name
    blanks = ", ".join(["%s"] * len(ids))
    with connection.cursor() as cursor:
        cursor.execute(
            f"DELETE FROM {quote(model._meta.db_table)} WHERE {quote(key.attname)} IN ({blanks})",
            [key.get_db_prep_value(id, connection) for id in ids],
        )
