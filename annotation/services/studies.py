"""Creating a study."""

import random
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace

from django.db import Error
from django.utils.text import slugify

from analysis import limits
from analysis.data.category import CategoryRow
from analysis.data.prompt import PromptRow
from analysis.data.scale import Scale
from analysis.errors import InputError
from annotation.access.roles import require_study_creator
from annotation.db.transactions import study_transaction, writing
from annotation.db.turns import in_turns
from annotation.errors import Conflict
from annotation.models import Category, Member, Origin, Role, Round, Study, User
from annotation.queries import guideline_text
from annotation.services.adding_prompts import attribute_names, store_prompts
from annotation.services.categories import as_asked, store_category
from annotation.services.changes import log_change
from annotation.services.guidelines import add_version
from annotation.services.hidden_studies import delete_hidden, hidden_slug
from annotation.services.presets import default_instructions
from annotation.services.rounds import add_calibration_round, set_categories
from annotation.services.workloads import update_workloads

CALIBRATION_SIZE = 20


@dataclass(frozen=True, kw_only=True)
class Setup:
    title: str
    prompts: Sequence[PromptRow]
    categories: Sequence[CategoryRow]  # each with its scale in the main round
    calibration_ids: Sequence[str]  # with none, the study starts in its main round
    calibration_scales: Mapping[str, Scale] = field(default_factory=dict)  # by name, where it has another
    instructions: str = ""  # empty: a sentence that suits the categories
    slug: str = ""  # empty: made from the title
    headings: Mapping[str, str] = field(default_factory=dict)  # by column, where it differs from that
    hides_ids: bool = False
    is_markdown: bool = False
    is_side_by_side: bool = False
    is_shuffled: bool = False
    annotators_per_prompt: int | None = None
    consent_text: str = ""
    origin: str = Origin.SCORED_HERE
    credit: str = ""

    def __post_init__(self) -> None:
        for what, count, most in (
            ("prompts", len(self.prompts), limits.PROMPTS),
            ("categories", len(self.categories), limits.CATEGORIES),
        ):
            if not 1 <= count <= most:
                raise InputError(f"A study has 1 to {most:,} {what}; this one has {count:,}.")
        if unknown := set(self.calibration_ids) - {prompt.id for prompt in self.prompts}:
            raise InputError(
                *(f"The calibration prompt {id!r} is not among the prompts." for id in sorted(unknown))
            )
        require_distinct_headings([each["heading"] for each in self.prompt_fields])
        if self.is_side_by_side and len(self.prompt_fields) < 2:
            raise InputError("To show two texts side by side, a prompt needs at least two fields.")

    @property
    def prompt_fields(self) -> list[dict[str, str]]:
        columns = self.prompts[0].fields
        return [{"column": column, "heading": self.headings.get(column) or column} for column in columns]


def require_distinct_headings(headings: Sequence[str]) -> None:
    if len(set(headings)) < len(headings):
        raise InputError("Give each field a heading of its own.")


def choose_calibration(prompts: Sequence[PromptRow], size: int, *, at_random: bool = False) -> list[str]:
    """The random choice is seeded, so that a preview shows the very prompts that are then used."""
    size = min(size, len(prompts))
    return [prompt.id for prompt in (random.Random(0).sample(prompts, size) if at_random else prompts[:size])]


def _free_slug(title: str) -> str:
    stem = slugify(title)[:50].strip("-_") or "study"
    taken = set(Study.objects.filter(slug__startswith=stem).values_list("slug", flat=True))
    candidates = [stem, *(f"{stem}-{number}" for number in range(2, len(taken) + 2))]
    return next(slug for slug in candidates if slug not in taken)


def create_study(owner: User, setup: Setup) -> Member:
    """Returns the owner as the new study's coordinator."""
    with building_study(owner, setup) as coordinator:
        return coordinator


@contextmanager
def building_study(owner: User, setup: Setup) -> Iterator[Member]:
    """For a caller who has more to put in. The study appears when the block ends, or never."""
    with hidden_study(owner, setup) as coordinator:
        yield coordinator
        publish(coordinator.study, setup.slug)


@contextmanager
def hidden_study(owner: User, setup: Setup) -> Iterator[Member]:
    """The block's last act must give the study its short name. If the block fails, the study is deleted."""
    require_study_creator(owner)
    _require_free(setup.slug)
    study = _add_hidden_study(setup)
    try:
        store_prompts(study, setup.prompts)
        _add_categories_and_rounds(study, setup)
        with writing():
            add_version(study, guideline_text.render(study))
            coordinator = study.members.create(user=owner, role=Role.COORDINATOR, pseudonym="Coordinator")
            update_workloads(study)
            log_change(coordinator, "created the study")
        yield coordinator
    except BaseException:
        with suppress(Error):  # If the store has failed, a worker deletes it later.
            delete_hidden(study)
        raise


def publish(study: Study, slug: str = "") -> None:
    # No study has the empty slug, so its lock serves to make creations take turns.
    with study_transaction("", exclusive=True):
        _require_free(slug)
        study.slug = slug or _free_slug(study.title)
        study.save(update_fields=["slug"])


def _require_free(slug: str) -> None:
    if Study.objects.filter(slug=slug).exists():
        raise Conflict(f"The short name {slug!r} is taken.")


def _add_hidden_study(setup: Setup) -> Study:
    study = Study(
        slug=hidden_slug(),
        title=setup.title,
        origin=setup.origin,
        credit=setup.credit,
        prompt_fields=setup.prompt_fields,
        attribute_names=attribute_names(setup.prompts),
        hides_ids=setup.hides_ids,
        is_markdown=setup.is_markdown,
        is_side_by_side=setup.is_side_by_side,
        is_shuffled=setup.is_shuffled,
        annotators_per_prompt=setup.annotators_per_prompt,
        instructions=setup.instructions or default_instructions(setup.categories),
        consent_text=setup.consent_text,
    )
    with writing():
        study.save()
    return study


def _add_categories_and_rounds(study: Study, setup: Setup) -> None:
    categories: list[tuple[Category, CategoryRow]] = []
    in_turns(
        setup.categories, lambda rows: categories.extend((store_category(study, row), row) for row in rows)
    )
    if chosen := set(setup.calibration_ids):
        positions = [position for position, row in enumerate(setup.prompts) if row.id in chosen]
        prompt_ids = list(study.prompts.filter(position__in=positions).values_list("pk", flat=True))
        asked = [
            as_asked(category, replace(row, scale=setup.calibration_scales.get(row.name, row.scale)))
            for category, row in categories
        ]
        with writing():
            add_calibration_round(study, prompt_ids, asked)
    with writing():
        main = study.rounds.create(
            slug=Round.MAIN,
            kind=Round.Kind.MAIN,
            state=Round.State.WAITING if chosen else Round.State.OPEN,
            prompt_count=len(setup.prompts),
        )
        set_categories(main, [as_asked(category, row) for category, row in categories])
