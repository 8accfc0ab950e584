"""The format: a ZIP of a manifest and, for each table, one JSON array a row."""

import base64
import json
from collections.abc import Callable
from datetime import datetime
from typing import Any, TypedDict
from uuid import UUID

from django.db import DEFAULT_DB_ALIAS, connections, models

FORMAT = 1
MANIFEST = "manifest.json"
# Says that a worker is alive, which would be false wherever the archive is restored.
LEFT_OUT = {"annotation_workerpulse"}


class Table(TypedDict):
    columns: list[str]
    rows: int


class Manifest(TypedDict):
    format: int
    commonscore: str
    created_at: str
    migrations: list[str]
    tables: dict[str, Table]


def member_name(table: str) -> str:
    return f"tables/{table}.jsonl"


def columns_of(model: type[models.Model]) -> dict[str, models.Field[Any, Any]]:
    return {field.attname: field for field in model._meta.concrete_fields}


def _as_text(value: Any) -> str:
    if isinstance(value, datetime):
        return value.isoformat()
    if isinstance(value, UUID):
        return str(value)
    return base64.b64encode(value).decode()


encode_row = json.JSONEncoder(default=_as_text, separators=(",", ":")).encode


def decoder(field: models.Field[Any, Any]) -> Callable[[Any], Any]:
    """From an archived value to one that this store takes."""
    connection = connections[DEFAULT_DB_ALIAS]
    typed = field.target_field if isinstance(field, models.ForeignKey) else field
    if isinstance(typed, models.IntegerField | models.CharField | models.TextField | models.BooleanField):
        return lambda value: value
    return lambda value: typed.get_db_prep_save(typed.to_python(value), connection)


def summary(manifest: Manifest) -> str:
    counts = {"studies": "annotation_study", "ratings": "annotation_rating", "reports": "annotation_report"}
    return ", ".join(f"{name}: {manifest['tables'][table]['rows']:,}" for name, table in counts.items())
