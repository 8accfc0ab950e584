"""What a calibration round's scores tell its review meeting, beyond who gave which.

These import pandas when they are called, since a web process that only saves ratings does without it.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from annotation.db.transactions import snapshot
from annotation.models import Prompt, Round, RoundCategory
from annotation.queries.meeting import Meeting, fresh_prompts
from annotation.queries.study_data import before_the_meeting

if TYPE_CHECKING:
    from analysis.report.diagnosis.model import Diagnosis, Finding

PROMPTS_SHOWN = 5


@dataclass(frozen=True)
class Difference:
    """Where one annotator stands apart from the others."""

    category: RoundCategory
    sentence: str
    prompts: list[Prompt]


@dataclass(frozen=True)
class Repeat:
    """A repeat calibration of the weak categories."""

    categories: list[RoundCategory]
    prompts: int
    prompts_needed: int  # more than `prompts` where too few fresh ones are left


class Advice:
    def __init__(self, meeting: Meeting) -> None:
        self.meeting = meeting
        self.prompts = {item.prompt.source_id: item.prompt for item in meeting.agenda}

    @cached_property
    def diagnosis(self) -> Diagnosis:
        from analysis.report.diagnosis.diagnose import diagnose
        from analysis.statistics.resampling import group_numbers

        ratings = self.meeting.ratings.canonical()
        groups = {id: prompt.group for id, prompt in self.prompts.items()}
        return diagnose(ratings, group_numbers(ratings.prompts, groups))

    def weakest_first(self) -> list[RoundCategory]:
        """Last come those whose alpha is undefined or rests on a rare answer: there is little to discuss."""

        def place(category: RoundCategory) -> tuple[bool, bool, float]:
            alpha = self.meeting.alphas[category.name]
            return alpha is None, self.is_rare(category), alpha or 0

        return sorted(self.meeting.round.categories, key=place)

    def is_rare(self, category: RoundCategory) -> bool:
        return self.findings(category)[0].cause == "rare"

    def findings(self, category: RoundCategory) -> list[Finding]:
        return self.diagnosis.of(category.name)

    def dividing_prompts(self, category: RoundCategory) -> list[Prompt]:
        """Those that best show the findings, and then those with the widest gaps."""
        shown = [id for finding in self.findings(category) for id in finding.prompts]
        ids = dict.fromkeys([*shown, *self.meeting.disputed_ids(category)])
        return [self.prompts[id] for id in ids][:PROMPTS_SHOWN]

    def differences(self, pseudonym: str) -> list[Difference]:
        from analysis.report.diagnosis.meeting import stands_apart

        categories = {category.name: category for category in self.meeting.round.categories}
        return [
            Difference(categories[each.category], each.sentence, [self.prompts[id] for id in each.prompts])
            for each in stands_apart(self.diagnosis, pseudonym)
        ]

    def repeat(self) -> Repeat:
        """As the main round asks for them, so without any that have been dropped since."""
        from analysis.report.diagnosis.meeting import repeat_calibration

        study, suggested = self.meeting.round.study, repeat_calibration(self.diagnosis)
        weak = [each for each in study.main_round.categories if each.name in suggested.categories]
        needed = suggested.prompts if weak else 0
        return Repeat(weak, min(needed, fresh_prompts(study).count()), needed)


def rounds_chart(last: Round) -> str:
    """Alpha in each calibration round up to this one, with whether it rose. It is escaped HTML."""
    from analysis.render.rounds import rounds_html
    from analysis.report.options import ReportOptions
    from analysis.report.rounds import round_table

    study = last.study
    rounds = [round for round in study.calibrations if round.pk <= last.pk]
    with snapshot():
        ratings = {str(round): before_the_meeting(round) for round in rounds}
        grouped = study.prompts.filter(round_prompts__round__in=rounds).exclude(group="")
        groups = dict(grouped.values_list("source_id", "group"))
        versions = {str(round): round.guideline_versions for round in rounds}
    return rounds_html(round_table(ratings, ReportOptions(), groups=groups, guideline_versions=versions))
