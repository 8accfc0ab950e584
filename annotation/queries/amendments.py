"""What a change of meaning would send back, so that the page can say so beforehand."""

from django.db.models import QuerySet

from annotation.models import Category, Prompt, Rating, Study


def affected_ratings(
    study: Study, *, prompt: Prompt | None = None, category: Category | None = None
) -> QuerySet[Rating]:
    """Only in the round that is open: a finished round keeps the scores that were given to its wording."""
    round = study.present_round
    if not round.is_open:
        return Rating.objects.none()
    ratings = Rating.objects.filter(seat__round=round, seat__revisions__gt=0)  # Thousands may have none.
    if prompt:
        ratings = ratings.filter(prompt=prompt)
    if category:
        ratings = ratings.filter(block__in=category.round_categories.filter(round=round).values("block"))
    return ratings


def counting(ratings: QuerySet[Rating]) -> QuerySet[Rating]:
    """Those that count as done."""
    return ratings.filter(is_sent_back=False, prompt__is_retired=False)


def screens_sent_back(study: Study, *, prompt: Prompt | None = None, category: Category | None = None) -> int:
    return counting(affected_ratings(study, prompt=prompt, category=category)).count()


def categories_can_change(study: Study) -> bool:
    """Whether categories can be added, dropped and rescaled: until the main round has its first score."""
    main = study.main_round
    return main.state != main.State.CLOSED and not main.has_scores
