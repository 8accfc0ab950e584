from django.db.models.fields.json import KeyTextTransform

from analysis import limits
from analysis.data.system_columns import system_columns
from annotation.models import Round


def system_attributes(round: Round) -> tuple[str, ...]:
    """The attributes by which the round's systems can be compared, if it has any."""
    names = system_columns(round.study.attribute_names, [each.scale for each in round.categories])
    systems: set[str | None] = set()
    for name in names:
        values = round.prompts.order_by().values_list(KeyTextTransform(name, "attributes"), flat=True)
        systems.update(values.distinct()[: limits.SYSTEMS + 3])  # one too many, beside blank and missing
    return names if 2 <= len(systems - {"", None}) <= limits.SYSTEMS else ()
