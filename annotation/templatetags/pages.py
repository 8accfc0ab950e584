import math
import re
from collections.abc import Mapping
from datetime import datetime, timedelta
from typing import Any

from django import template
from django.forms import Form
from django.template.context import RequestContext
from django.urls import reverse
from django.utils import timezone
from django.utils.html import format_html, format_html_join
from django.utils.timesince import timesince, timeuntil

from annotation.models import Study
from annotation.models.prompts import without_prompt_id
from annotation.queries.markdown import literal, to_html
from annotation.queries.model_members import models_in
from annotation.queries.prompts import example_lines, field_start, short_text
from annotation.queries.sides import saw_sides_swapped

register = template.Library()
register.filter("markdown", to_html)
register.filter("literal", literal)
register.filter(example_lines)
register.filter(field_start)
register.filter(saw_sides_swapped)
register.filter(short_text)
register.filter(without_prompt_id)


@register.filter
def lookup(mapping: Mapping[Any, Any] | None, key: Any) -> Any:
    return (mapping or {}).get(key)


@register.filter
def paragraphs(text: str) -> str:
    """Plain text in which each paragraph runs in its own direction, as Arabic after English has to."""
    parts = [(part.strip("\r\n"),) for part in re.split(r"\n\s*\n", text) if part.strip()]
    return format_html_join("", '<p class="typed" dir="auto">{}</p>', parts)


@register.inclusion_tag("parts/fields.html")
def fields(form: Form, *names: str) -> dict[str, Any]:
    """Draws the named fields of a form, or all of them, with their labels, help and errors."""
    return {"fields": [form[name] for name in names or form.fields]}


@register.simple_tag(takes_context=True)
def tab(context: RequestContext, name: str, label: str, page: str, *arguments: str) -> str:
    url = reverse(page, args=[context["study"].slug, *arguments])
    current = "page" if context["view"].tab == name else "false"
    return format_html('<a href="{}" aria-current="{}">{}</a>', url, current, label)


@register.filter
def has_models(study: Study) -> bool:
    return models_in(study).exists()


@register.filter
def coefficient(value: float | None) -> str:
    return "undefined" if value is None or math.isnan(value) else f"{value:z.2f}"


@register.filter
def figure(value: float) -> str:
    return "undefined" if math.isnan(value) else f"{value:.3f}"


@register.filter
def duration(seconds: float) -> str:
    if seconds < 1:
        return "under 1\N{NO-BREAK SPACE}s"
    amount, unit = (seconds, "s") if seconds < 100 else (seconds / 60, "min")
    return f"{amount:.0f}\N{NO-BREAK SPACE}{unit}"


@register.filter
def time_left(moment: datetime) -> str:
    now = timezone.now()
    return timeuntil(max(moment, now + timedelta(minutes=1)), now, depth=1)


@register.filter
def time_ago(moment: datetime) -> str:
    """Coarse on purpose, so that a live page is not redrawn every second."""
    now = timezone.now()
    return "just now" if now - moment < timedelta(minutes=1) else f"{timesince(moment, now, depth=1)} ago"
