"""What a report knows about a study besides the scores. All of it is optional."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from analysis.data.model_answers import ModelAnswers
from analysis.data.prompt import PromptFields
from analysis.data.ratings import Ratings
from analysis.data.scale import Score


@dataclass(frozen=True, eq=False)
class Presentation:
    """How each score was asked for. Both arrays are shaped like `Ratings.levels`."""

    sequence: NDArray[np.int32]  # how many screens the annotator had already saved in this round
    position: NDArray[np.int16]  # the slider's place on its screen, from 0


@dataclass(frozen=True, eq=False)
class StudyData:
    ratings: Ratings
    title: str = "Agreement report"
    texts: Mapping[str, str] = field(default_factory=dict)  # by prompt id
    fields: PromptFields = field(default_factory=PromptFields)
    attributes: Mapping[str, Mapping[str, str]] = field(default_factory=dict)  # by column, then by prompt id
    checklists: Mapping[str, str] = field(default_factory=dict)  # by category: the checklist that it is in
    amendments: Sequence[str] = ()  # a sentence for each change since the study was set up, oldest first
    reading_notes: Sequence[str] = ()  # sentences on how a file was read, and on what was left out
    groups: Mapping[str, str] = field(default_factory=dict)  # by prompt id; a prompt left out stands alone
    calibrations: Mapping[str, Ratings] = field(default_factory=dict)  # earlier rounds by name, oldest first
    discussed: frozenset[str] = frozenset()  # prompts seen at a review meeting
    examples: frozenset[str] = frozenset()  # prompts now in the guidelines: left out of the headline figures
    confidence: NDArray[np.float64] | None = None  # (rows,), NaN where not given
    comments: Mapping[str, str] = field(default_factory=dict)  # closing comments by annotator
    guideline_versions: Mapping[str, Sequence[int]] = field(default_factory=dict)  # by round name
    presentation: Presentation | None = None
    models: Sequence[ModelAnswers] = ()
    runs_tried: int = 0  # of models on these prompts, where some are no longer among `models`
    rest: frozenset[str] | None = None  # prompts left to models; None stands for all that no person scored
    sample: frozenset[str] = frozenset()  # drawn at random from the rest, for people to score
    excluded: frozenset[str] = frozenset()  # annotators whom the study itself leaves out
    # An adjudicator's, by prompt id and category. None says that the prompt is truly ambiguous.
    final_labels: Mapping[tuple[str, str], Score | None] = field(default_factory=dict)
    simulated: bool = False
    credit: str = ""  # whose data this is, where it is not the user's own
