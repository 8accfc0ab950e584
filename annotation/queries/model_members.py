"""A study's models, and how far each has got. Nothing here shows an answer."""

from dataclasses import dataclass
from uuid import UUID

from django.db.models import Count, Exists, F, OuterRef, Q, QuerySet

from annotation.access.roles import require_coordinator
from annotation.errors import NotFound
from annotation.models import Member, ModelAnswer, ModelRun, Prompt, Rating, Round, Study

IS_REST = Q(sampling=Prompt.Sampling.REST)
TRIAL_PROMPTS = 5


def models_in(study: Study) -> QuerySet[Member]:
    models = study.members.filter(kind=Member.Kind.MODEL, status=Member.Status.ACTIVE)
    return models.select_related("run", "token").order_by("pk")


def models_from_files(study: Study) -> QuerySet[Member]:
    return models_in(study).filter(run__isnull=True, token__isnull=True)


def find_model(actor: Member, uid: UUID) -> Member:
    require_coordinator(actor)
    if model := models_in(actor.study).filter(uid=uid).first():
        model.study = actor.study
        return model
    raise NotFound("This study has no such model.")


def run_of(model: Member) -> ModelRun | None:
    return getattr(model, "run", None)


def prompts_for_models(round: Round) -> QuerySet[Prompt]:
    """What people get and, in the main round, the rest."""
    if not round.is_main:
        return round.prompts
    return round.study.prompts.filter(Q(is_retired=False) | IS_REST).order_by("position")


def prompts_in_scope(round: Round, scope: str) -> QuerySet[Prompt]:
    if scope == ModelRun.Scope.EVERYTHING:
        return prompts_for_models(round)
    if scope == ModelRun.Scope.TRIAL:
        return round.prompts.filter(pk__in=list(round.prompts.values_list("pk", flat=True)[:TRIAL_PROMPTS]))
    return round.prompts


def standing_answers(round: Round) -> QuerySet[ModelAnswer]:
    """Those to prompts that are still asked, and have not changed their meaning since."""
    return round.model_answers.filter(
        Q(prompt__is_retired=False) | Q(prompt__sampling=Prompt.Sampling.REST),
        prompt_version__gte=F("prompt__meaning_version"),
    )


def screens_due(model: Member, round: Round, scope: str) -> list[tuple[int, int]]:
    """The prompt and block of each call that a run has yet to make."""
    prompts, due = prompts_in_scope(round, scope), []
    for block in range(round.block_count):
        answer = model.answers.filter(
            round=round, prompt=OuterRef("pk"), block=block, prompt_version__gte=OuterRef("meaning_version")
        )
        due += [(pk, block) for pk in prompts.filter(~Exists(answer)).values_list("pk", flat=True)]
    return due


@dataclass(frozen=True)
class ModelProgress:
    """In screens of the main round."""

    member: Member
    answered: int = 0
    refused: int = 0
    malformed: int = 0

    @property
    def missing(self) -> int:
        return self.refused + self.malformed

    @property
    def done(self) -> int:
        return self.answered + self.missing

    @property
    def run(self) -> ModelRun | None:
        return run_of(self.member)

    @property
    def source(self) -> str:
        if self.run:
            return "run"
        return "API" if hasattr(self.member, "token") else "file"


def model_progress(study: Study, models: list[Member]) -> list[ModelProgress]:
    answers = standing_answers(study.main_round).filter(member__in=models)
    counts: dict[int, dict[str, int]] = {}
    for member, problem, count in answers.values_list("member", "problem").annotate(Count("pk")):
        counts.setdefault(member, {})[problem or "answered"] = count
    return [ModelProgress(model, **counts.get(model.pk, {})) for model in models]


def unscored_prompts(prompts: QuerySet[Prompt]) -> QuerySet[Prompt]:
    """Those in people's work that no person has scored, discussed or met as an example."""
    scored = Rating.objects.filter(prompt=OuterRef("pk"))
    return prompts.filter(~Exists(scored), is_retired=False, sampling="", round_prompts=None, examples=None)


def unscored_sample(study: Study) -> QuerySet[Prompt]:
    scored = Rating.objects.filter(prompt=OuterRef("pk"), is_sent_back=False)
    return study.main_round.prompts.filter(~Exists(scored), sampling=Prompt.Sampling.SAMPLE)
