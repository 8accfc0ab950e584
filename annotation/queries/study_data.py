"""Turns stored ratings into the input of `analysis`."""

from dataclasses import replace
from typing import Any

import numpy as np
from django.db.models import QuerySet
from django.utils import timezone
from numpy.typing import NDArray

from analysis.data.ratings import MISSING, Ratings
from analysis.data.scale import CANNOT_TELL, Score
from analysis.data.study import Presentation, StudyData
from annotation.access.hidden_ids import hides_ids_in_pages
from annotation.access.roles import require_no_change_under_way
from annotation.models import Member, Prompt, Round, RoundCategory, Upload
from annotation.models.prompts import without_prompt_id
from annotation.queries.export import chunks, parse_scores, ratings_in, scores_as_text
from annotation.queries.final_labels import final_labels
from annotation.queries.model_data import model_data
from annotation.queries.participants import excluded, recruitment_notes
from annotation.queries.prompts import fields_under_headings, prompt_rows
from annotation.queries.screens import in_shown_order

_COULD_NOT_TELL = -2  # a level of its own, until the two arrays of `Ratings` are made


class StoredRound:
    """A round's ratings, with each annotator's screens for a prompt joined into one row."""

    def __init__(self, round: Round) -> None:
        self.round = round
        self.prompt_ids = dict(round.prompts.values_list("pk", "source_id"))
        scored = round.seats.filter(revisions__gt=0).select_related("member")
        self.seats = list(scored.order_by("member__annotator_number"))

        # One entry for each screen.
        details, self.screen_levels = _read_screens(round)
        seat_ids, prompt_ids, self.block, self.sequence = details[:, :4].T.astype(np.int64)
        self.given_confidence = details[:, 4]

        seat = _indexes([seat.pk for seat in self.seats], seat_ids)
        prompt = _indexes(list(self.prompt_ids), prompt_ids)
        pairs, self.row = np.unique(seat * len(self.prompt_ids) + prompt, return_inverse=True)
        self.annotator, self.prompt = np.array(np.divmod(pairs, len(self.prompt_ids)), dtype=np.int32)
        self.shape = (len(pairs), len(round.categories))

    def ratings(self) -> Ratings:
        categories = self.round.categories
        levels = np.full(self.shape, MISSING, dtype=np.int16)
        for block, on_screen in enumerate(self.round.blocks):
            here = self.block == block
            levels[self.row[here], _columns(on_screen)] = self.screen_levels[here, : len(on_screen)]
        cannot_tell = levels == _COULD_NOT_TELL
        levels[cannot_tell] = MISSING
        return Ratings(
            prompts=tuple(self.prompt_ids.values()),
            annotators=tuple(seat.member.pseudonym for seat in self.seats),
            categories=tuple(each.name for each in categories),
            scales=tuple(each.scale for each in categories),
            prompt=self.prompt,
            annotator=self.annotator,
            levels=levels,
            cannot_tell=cannot_tell if any(each.allows_cannot_tell for each in categories) else None,
        )

    def confidence(self) -> NDArray[np.float64] | None:
        """The mean over a prompt's screens."""
        given = ~np.isnan(self.given_confidence)
        if not given.any():
            return None
        totals = np.bincount(self.row[given], self.given_confidence[given], self.shape[0])
        counts = np.bincount(self.row[given], minlength=self.shape[0])
        return totals / np.where(counts > 0, counts, np.nan)

    def presentation(self) -> Presentation | None:
        """Only where annotators' orders differ: otherwise order cannot be told from the prompts."""
        round, study = self.round, self.round.study
        if study.is_read_only or not self.seats or not (study.is_shuffled or round.block_count > 1):
            return None
        sequence = np.zeros(self.shape, np.int32)
        places = np.zeros((len(self.seats), self.shape[1]), np.int16)
        for block, on_screen in enumerate(round.blocks):
            here = self.block == block
            sequence[self.row[here], _columns(on_screen)] = self.sequence[here, None]
            for annotator, seat in enumerate(self.seats):
                shown = [each.position for each in in_shown_order(round, seat.member, block)]
                places[annotator, shown] = range(len(shown))
        return Presentation(sequence=sequence, position=places[self.annotator])


def _read_screens(round: Round) -> tuple[NDArray[np.float64], NDArray[np.int16]]:
    """Each screen's seat, prompt, block, sequence and confidence; and its levels, padded to one width."""
    blocks = round.blocks
    width = max(map(len, blocks))
    details, levels = [np.empty((0, 5))], [np.empty((0, width), np.int16)]
    rows = ratings_in(round).values_list(
        "seat", "prompt", "block", "sequence", "confidence", scores_as_text()
    )
    for chunk in chunks(rows):
        details.append(np.array([row[:5] for row in chunk], dtype=float))
        levels.append(np.full((len(chunk), width), MISSING, np.int16))
        for block, on_screen in enumerate(blocks):
            here = np.flatnonzero(details[-1][:, 2] == block)
            screens = parse_scores(chunk[index][5] for index in here)
            for place, category in enumerate(on_screen):
                levels[-1][here, place] = _levels(screens, category)
    return np.concatenate(details), np.concatenate(levels)


def _levels(screens: list[dict[str, Score]], category: RoundCategory) -> list[int]:
    key = category.key
    level_of: dict[Any, int] = {None: MISSING, CANNOT_TELL: _COULD_NOT_TELL, **category.scale.levels}
    return [level_of[scores.get(key)] for scores in screens]


def _columns(on_screen: list[RoundCategory]) -> slice:
    return slice(on_screen[0].position, on_screen[-1].position + 1)


def _indexes(known: list[int], wanted: NDArray[np.int64]) -> NDArray[np.intp]:
    order = np.argsort(known)
    return order[np.searchsorted(known, wanted, sorter=order)]


def before_the_meeting(round: Round) -> Ratings:
    """Late joiners calibrate by guidelines that the meeting has changed, so they are left out."""
    ratings = StoredRound(round).ratings()
    late = round.seats.filter(last_saved_at__gt=round.reviewed_at or timezone.now())
    return ratings.only(
        ratings.prompts, set(ratings.annotators) - set(late.values_list("member__pseudonym", flat=True))
    )


def _ids(prompts: QuerySet[Prompt]) -> frozenset[str]:
    return frozenset(prompts.values_list("source_id", flat=True))


def _amendments(round: Round) -> list[str]:
    texts = round.study.amendments.values_list("text", flat=True)
    return [without_prompt_id(text) for text in texts] if hides_ids_in_pages(round) else list(texts)


def study_data(round: Round) -> StudyData:
    """Call inside a snapshot."""
    require_no_change_under_way(round.study)
    study, stored, prompts = round.study, StoredRound(round), prompt_rows(round)
    upload = Upload.objects.filter(study=study).first() if study.is_read_only else None
    earlier = study.calibrations if round.is_main and not study.is_read_only else []
    settled = final_labels(round).values_list("prompt__source_id", "category__name", "label").order_by("pk")
    commenters = study.members.exclude(closing_comments="") if round.is_main else Member.objects.none()
    versions = (
        {} if study.is_read_only else {str(each): each.guideline_versions for each in (*earlier, round)}
    )
    return StudyData(
        ratings=replace(stored.ratings(), is_anonymous=bool(upload and upload.is_anonymous)),
        title=study.title if study.is_read_only else f"{study.title}: {str(round).lower()}",
        texts={prompt.id: prompt.text for prompt in prompts if prompt.text},
        fields=fields_under_headings(study, prompts),
        groups={prompt.id: prompt.group for prompt in prompts if prompt.group},
        attributes={
            name: {prompt.id: prompt.attributes[name] for prompt in prompts if name in prompt.attributes}
            for name in study.attribute_names
        },
        checklists={each.name: each.checklist for each in round.categories if each.checklist},
        amendments=_amendments(round),
        calibrations={str(each): before_the_meeting(each) for each in earlier},
        discussed=_ids(round.prompts.filter(round_prompts__isnull=False)) if round.is_main else frozenset(),
        examples=_ids(round.prompts.filter(examples__isnull=False)) if round.is_main else frozenset(),
        final_labels={(prompt, category): label for prompt, category, label in settled},
        confidence=stored.confidence(),
        comments=dict(commenters.order_by("annotator_number").values_list("pseudonym", "closing_comments")),
        guideline_versions={name: used for name, used in versions.items() if used},
        presentation=stored.presentation(),
        excluded=frozenset(excluded(round)),
        reading_notes=upload.notes if upload else recruitment_notes(round),
        simulated=study.is_simulated,
        credit=study.credit,
        **model_data(round),
    )
