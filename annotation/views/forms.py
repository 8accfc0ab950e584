"""Django forms made from the serializers in `inputs`, so that a page and the API take the same input."""

from collections.abc import Mapping
from typing import Any, cast

from django import forms
from django.http import QueryDict
from django.utils.datastructures import MultiValueDict
from rest_framework import serializers
from rest_framework.fields import empty

from annotation.inputs.fields import Uploads, messages_in


class InputForm(forms.Form):
    """Django draws the fields and keeps what was typed. The serializer alone decides what is valid.

    A form that edits `stored` values sends them back in hidden fields, so that a service can tell whether
    someone else has changed them meanwhile. `entries` draws a list or a dictionary as a field for each entry,
    named as the serializer reads them: `names[0]` or `texts.title`.
    """

    serializer: serializers.Serializer

    def __init__(
        self,
        input_class: type[serializers.Serializer],
        stored: Mapping[str, Any] = {},
        entries: Mapping[str, serializers.Field] = {},
        **options: Any,
    ) -> None:
        super().__init__(**{"auto_id": f"{input_class.__name__.lower()}-%s", **options})
        self.input_class, self.stored, self.entries = input_class, stored, entries
        self.clashes: dict[str, str] = {}
        drawn = {**input_class().fields, **entries}
        self.fields = {name: _form_field(field) for name, field in drawn.items()}
        self.initial = {**self.initial, **stored}
        for name, field in self.fields.items():
            field.show_hidden_initial = name in stored or name in self.seen

    def clean(self) -> dict[str, Any]:
        posted: MultiValueDict[str, Any] = MultiValueDict()
        posted.update(self.data)
        posted.update(self.files)
        if self.prefix:
            own = {name: posted.getlist(self.add_prefix(name)) for name in self.fields}
            posted = MultiValueDict({name: values for name, values in own.items() if values})
        self.serializer = self.input_class(data=posted)
        if self.serializer.is_valid():
            return dict(self.serializer.validated_data)
        for name, errors in self.serializer.errors.items():
            for message in messages_in(errors):
                self.add_error(name if name in self.fields else None, message)
        return {}

    @property
    def entry_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in self.entries]

    @property
    def seen(self) -> dict[str, str]:
        """The stored values that the page showed."""
        hidden = {name: self.add_initial_prefix(name) for name in self.fields}
        return {name: _as_text(self.data[key]) for name, key in hidden.items() if key in self.data}

    @property
    def edited_data(self) -> dict[str, Any]:
        """The cleaned data, without what was left as it was seen."""
        return {name: value for name, value in self.cleaned_data.items() if not self._was_left_alone(name)}

    def _was_left_alone(self, name: str) -> bool:
        return self._typed(name) == self.seen.get(name)

    def _typed(self, name: str) -> str:
        """As its widget reads it: a box is True or False, like the value that was seen."""
        return _as_text(self[name].data)

    def catch_up(self, stored: Mapping[str, Any]) -> None:
        """After a clash, what was left alone follows what is stored, and what was typed stands beside it."""
        data, shown = cast(QueryDict, self.data).copy(), self.seen
        for name in self.fields.keys() & stored.keys():
            text, typed, seen = _as_text(stored[name]), self._typed(name), shown.get(name, "")
            self.fields[name].show_hidden_initial = True
            data[self.add_initial_prefix(name)] = text
            if typed == seen:
                data[name] = text
            elif text not in (seen, typed):
                self.clashes[name] = text
        self.data = data


def _as_text(value: Any) -> str:
    return "" if value is None else str(value).replace("\r\n", "\n")


class ManyFilesInput(forms.FileInput):
    allow_multiple_selected = True


def _form_field(field: serializers.Field) -> forms.Field:
    widget = _widget(field)
    if field.required and not getattr(field, "allow_blank", False):
        widget.attrs["required"] = True
    has_default = field.default is not empty and not callable(field.default)
    return forms.Field(
        widget=widget,
        label=field.label,
        help_text=field.help_text or "",
        initial=field.default if has_default else None,
        required=False,
    )


def _widget(field: serializers.Field) -> forms.Widget:
    """A field's `style` may name its `rows`, its `input_type` and its `autocomplete`."""
    input_type = field.style.get("input_type")
    typed = {"autocomplete": field.style.get("autocomplete", "off")}
    if input_type == "hidden":
        return forms.HiddenInput()
    if input_type == "password":
        return forms.PasswordInput(typed)
    if "rows" in field.style:
        return forms.Textarea({"rows": field.style["rows"], "dir": "auto"})
    if isinstance(field, serializers.BooleanField):
        return forms.CheckboxInput()
    if isinstance(field, serializers.MultipleChoiceField):
        return forms.CheckboxSelectMultiple(choices=list(field.choices.items()))
    if isinstance(field, serializers.ChoiceField):
        unstated = [("", "Not stated")] if field.default is None else []
        return forms.Select(choices=[*unstated, *field.choices.items()])
    if isinstance(field, Uploads):
        return ManyFilesInput()
    if isinstance(field, serializers.FileField):
        return forms.FileInput()
    if isinstance(field, serializers.IntegerField | serializers.FloatField):
        return forms.NumberInput(typed | {"step": "any"})
    if isinstance(field, serializers.EmailField):
        return forms.EmailInput(typed)
    return forms.TextInput(typed | {"dir": "auto"})
