"""Correcting a category at any time, and adding, dropping or rescaling one between rounds."""

from dataclasses import replace

from django.db.models import Max
from django.utils.text import slugify

from analysis import limits
from analysis.data.category import CategoryRow
from analysis.data.scale import YES_NO, Scale
from analysis.errors import InputError
from analysis.reading.names import name_key
from annotation.errors import Conflict
from annotation.models import Category, Example, Member, Round, RoundCategory, Study
from annotation.queries.amendments import categories_can_change
from annotation.queries.categories import find_category, latest_asked
from annotation.services.amendments import amend, require_rescorable
from annotation.services.changes import changing_as_coordinator
from annotation.services.guidelines import publish_changes, require_latest
from annotation.services.long_changes.kinds import SendCategoryBack
from annotation.services.long_changes.making import begin, complete
from annotation.services.presets import of_same_kind
from annotation.services.rounds import set_categories
from annotation.services.workloads import update_workloads


def store_category(study: Study, row: CategoryRow) -> Category:
    """The caller holds the study's lock, and adds it to the rounds that ask for it."""
    keys = set(study.categories.values_list("key", flat=True))
    key = slugify(row.name).replace("-", "_") or "category"
    while key in keys:
        key += f"_{len(keys) + 1}"
    position = study.categories.aggregate(last=Max("position", default=-1))["last"] + 1
    category = study.categories.create(key=key, name=row.name, definition=row.definition, position=position)
    Example.objects.bulk_create(Example(category=category, text=text) for text in row.examples)
    return category


def as_asked(category: Category, row: CategoryRow) -> RoundCategory:
    """Unsaved, for `set_categories`."""
    scale = row.scale or YES_NO
    if row.checklist and set(scale.points) != set(YES_NO.points):
        raise InputError(f"{row.name} is in a checklist, so its answers are no and yes, not {scale}.")
    if not (row.checklist or row.scale):
        raise InputError(f"{row.name} needs a scale.")
    asked = RoundCategory(
        category=category, checklist=row.checklist, allows_cannot_tell=row.allows_cannot_tell
    )
    asked.scale = YES_NO if row.checklist else scale
    return asked


def edit_category(
    actor: Member,
    key: str,
    name: str | None = None,
    definition: str | None = None,
    point_names: tuple[str, ...] | None = None,
    changes_meaning: bool = False,
    summary: str = "",
    based_on: int | None = None,
) -> Category:
    """A correction keeps the category's scores. A change of meaning sends its screens back to be scored."""
    with changing_as_coordinator(actor) as actor:
        study = actor.study
        category = find_category(study, key)
        old_name, changed = category.name, []
        if name is not None and name != category.name:
            if _namesake(study, name) not in (None, category):
                raise InputError(f"The study already has a category called {name}.")
            category.name = name
            changed.append("name")
        if definition is not None and definition.strip() != category.definition:
            category.definition = definition.strip()
            changed.append("definition")
        if point_names is not None and _rename_points(category, point_names):
            changed.append("point names")
        if not changed:
            return category
        require_latest(study, based_on)

        category.save(update_fields=["name", "definition"])
        guidelines = publish_changes(actor, summary or f"The wording of {category} has changed.")
        subject = f"the {' and '.join(changed)} of {old_name}"
        if "name" in changed:
            subject += f" (now {category})"
        if not changes_meaning:
            amend(actor, f"corrected {subject}, keeping its scores")
            return category
        require_rescorable(study)
        category.meaning_version = guidelines.version
        category.save(update_fields=["meaning_version"])
        change = SendCategoryBack(key=key, meaning_version=guidelines.version, subject=subject)
        begin(actor, change)
    complete(study, change)
    return category


def _namesake(study: Study, name: str) -> Category | None:
    """Exports know a category by its name, and the reader overlooks letter case and spacing."""
    return next((each for each in study.categories.all() if name_key(each.name) == name_key(name)), None)


def _rename_points(category: Category, names: tuple[str, ...]) -> bool:
    """On its latest scale, in every round that has that scale."""
    latest = latest_asked(category)
    scale = replace(latest.scale, names=names if any(names) else ())
    if scale == latest.scale:
        return False
    category.round_categories.filter(scale_text=latest.scale_text).update(point_names=list(scale.names))
    return True


def add_category(actor: Member, row: CategoryRow) -> Category:
    """One that was dropped comes back under its key."""
    with changing_as_coordinator(actor) as actor:
        study = actor.study
        rounds = _coming_rounds(study)
        category = _namesake(study, row.name)
        if category is None:
            if study.categories.count() >= limits.CATEGORIES:
                raise InputError(f"A study has at most {limits.CATEGORIES} categories.")
            category = store_category(study, row)
        elif category.round_categories.filter(round=study.main_round).exists():
            raise InputError(f"The study already has a category called {category}.")
        elif row.definition:
            category.definition = row.definition
            category.save(update_fields=["definition"])
        for round in rounds:
            set_categories(round, [*_others(round, category), as_asked(category, row)])
        _finish(actor, f"added the category {category}", f"{category} is a new category.")
        return category


def drop_category(actor: Member, key: str) -> None:
    """From the rounds to come. Those that asked for it keep its scores."""
    with changing_as_coordinator(actor) as actor:
        rounds = _coming_rounds(actor.study)
        category = _in_main_round(actor.study, key).category
        for round in rounds:
            if not (others := _others(round, category)):
                raise Conflict(f"{category} is the only category of the round “{round}”. Add another first.")
            set_categories(round, others)
        if not category.round_categories.exists():
            category.delete()  # no round ever asked for it
        _finish(actor, f"dropped the category {category}", f"{category} has been dropped.")


def rescale_category(
    actor: Member,
    key: str,
    scale: Scale,
    checklist: str = "",
    allows_cannot_tell: bool = False,
    based_on: int | None = None,
) -> None:
    with changing_as_coordinator(actor) as actor:
        study = actor.study
        before = _in_main_round(study, key)
        scale = of_same_kind(before.scale, scale)
        if (before.scale, before.checklist, before.allows_cannot_tell) == (
            scale,
            checklist,
            allows_cannot_tell,
        ):
            return
        rounds = _coming_rounds(study)
        require_latest(study, based_on)
        row = CategoryRow(
            before.name, scale=scale, checklist=checklist, allows_cannot_tell=allows_cannot_tell
        )
        after = as_asked(before.category, row)
        for round in rounds:
            set_categories(round, [after if each.key == key else each for each in round.categories])
        act = f"changed the answers of {before} from {_answers(before)} to {_answers(after)}"
        _finish(actor, act, f"{before} is now answered differently.")


def _answers(category: RoundCategory) -> str:
    answers = f"a box in {category.checklist}" if category.checklist else str(category.scale)
    return f"{answers} or “cannot tell”" if category.allows_cannot_tell else answers


def _coming_rounds(study: Study) -> list[Round]:
    """The main round, and an open calibration round that nobody has begun."""
    if not categories_can_change(study):
        raise Conflict("The main round has begun, so categories can no longer be added, dropped or rescaled.")
    unbegun = [round for round in study.calibrations if round.is_open and not round.has_scores]
    return [*unbegun, study.main_round]


def _in_main_round(study: Study, key: str) -> RoundCategory:
    category = find_category(study, key)
    for each in study.main_round.categories:
        if each.category == category:
            return each
    raise Conflict(f"{category} has been dropped.")


def _others(round: Round, category: Category) -> list[RoundCategory]:
    return [each for each in round.categories if each.category != category]


def _finish(actor: Member, act: str, summary: str) -> None:
    update_workloads(actor.study)
    amend(actor, act)
    publish_changes(actor, summary)
