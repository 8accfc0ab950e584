from collections.abc import Sequence

from analysis.data.prompt import PromptRow
from analysis.datasets import cycic3
from annotation.access.hidden_ids import require_ids_open
from annotation.access.roles import require_coordinator, require_no_change_under_way
from annotation.db.transactions import snapshot, writing
from annotation.errors import Conflict
from annotation.models import Example, Member, Origin, Study
from annotation.queries import guideline_text
from annotation.queries.categories import category_rows
from annotation.queries.prompts import prompt_rows
from annotation.services.sharing_settings import present_sharing
from annotation.services.studies import CALIBRATION_SIZE, Setup, building_study, choose_calibration


def copy_study(actor: Member, title: str) -> Member:
    """The prompts, categories, guidelines and settings as they are now; no people and no scores."""
    require_coordinator(actor)
    require_ids_open(actor)  # The copy would show them.
    require_no_change_under_way(actor.study)
    assert actor.user is not None
    with snapshot():
        setup = _setup_of(actor.study, title)
    with building_study(actor.user, setup) as copy, writing():
        _copy_prompt_examples(actor.study, copy.study)
        Study.objects.filter(pk=copy.study_id).update(**present_sharing(actor.study))
    return copy


def _setup_of(study: Study, title: str) -> Setup:
    prompts = prompt_rows(study.main_round)
    if not all(prompt.text for prompt in prompts):
        raise Conflict(
            "These scores were imported without their prompts' texts, so there is nothing to score."
        )
    first = study.calibrations[0] if study.calibrations else None
    if first:
        calibration_ids = list(first.prompts.values_list("source_id", flat=True))
    else:
        calibration_ids = choose_calibration(prompts, CALIBRATION_SIZE if study.is_read_only else 0)
    categories = category_rows(study.main_round)
    in_checklists = {row.name for row in categories if row.checklist}
    first_scales = first.categories if first else []
    return Setup(
        title=title,
        prompts=prompts,
        categories=categories,
        calibration_ids=calibration_ids,
        calibration_scales={each.name: each.scale for each in first_scales if each.name not in in_checklists},
        instructions=study.instructions,
        headings={field["column"]: field["heading"] for field in study.prompt_fields},
        hides_ids=study.hides_ids,
        is_markdown=study.is_markdown,
        is_side_by_side=study.is_side_by_side,
        is_shuffled=study.is_shuffled,
        annotators_per_prompt=study.annotators_per_prompt,
        consent_text=study.consent_text,
        credit=_prompt_credit(study, prompts),
    )


def _copy_prompt_examples(study: Study, copy: Study) -> None:
    """The guidelines still show these prompts, so they stay out of the copy's headline figures too."""
    categories = {category.name: category for category in copy.categories.all()}
    examples = Example.objects.filter(category__study=study, prompt__is_retired=False)
    for example in examples.filter(category__name__in=categories).select_related("category", "prompt"):
        assert example.prompt and example.category
        # It is absent only if it was added while the copy was being made.
        if prompt := copy.prompts.filter(source_id=example.prompt.source_id).first():
            categories[example.category.name].examples.create(prompt=prompt, ruling=example.ruling)
    copy.guidelines.update(text=guideline_text.render(copy))  # nobody has seen it yet


def _prompt_credit(study: Study, prompts: Sequence[PromptRow]) -> str:
    """An imported or simulated study's own credit speaks of scores, which a copy does not have."""
    if study.origin == Origin.SCORED_HERE:
        return study.credit
    if study.is_simulated:
        return "The prompts are the demo's, which are model-written."
    return cycic3.CREDIT if cycic3.calibration_ids(prompts) else ""
