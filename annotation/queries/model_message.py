"""What a run sends to the model server for one screen, and how the reply is read."""

import json
from dataclasses import dataclass
from typing import Any

from analysis.data.scale import CANNOT_TELL, Score
from annotation.models import Prompt, RoundCategory
from annotation.queries.sides import Sides


@dataclass(frozen=True)
class Question:
    guidelines: str
    categories: list[RoundCategory]
    prompt: Prompt
    sides: Sides

    @property
    def messages(self) -> list[dict[str, str]]:
        """The guidelines and the prompt as people get them: no id, no attribute and nobody's score."""
        asked = "\n".join(f"- {json.dumps(each.key)}: {_wanted(each)}" for each in self.categories)
        task = f"Score the prompt that follows. Reply with one JSON object that has these keys:\n{asked}"
        fields = self.sides.fields(self.prompt)
        texts = [
            f"{field['name']}:\n{field['text']}" if len(fields) > 1 else field["text"] for field in fields
        ]
        return [
            {"role": "system", "content": f"{self.guidelines.strip()}\n\n{task}".strip()},
            {"role": "user", "content": "\n\n".join(texts)},
        ]

    @property
    def response_format(self) -> dict[str, Any]:
        schema = {
            "type": "object",
            "properties": {each.key: _schema(_answers(each)) for each in self.categories},
            "required": [each.key for each in self.categories],
            "additionalProperties": False,
        }
        return {"type": "json_schema", "json_schema": {"name": "scores", "strict": True, "schema": schema}}

    def scores_in(self, reply: str) -> dict[str, Score] | None:
        """Against the original sides. None unless the reply is exactly what was asked for."""
        try:
            scores = json.loads(reply)
        except ValueError, RecursionError:
            return None
        if not isinstance(scores, dict) or set(scores) != {each.key for each in self.categories}:
            return None
        for each in self.categories:
            score = scores[each.key]
            if not (each.scale.allows(score) or (each.allows_cannot_tell and score == CANNOT_TELL)):
                return None
        return self.sides.turned(scores)


def _answers(category: RoundCategory) -> list[Score]:
    return [*category.scale.points, *([CANNOT_TELL] if category.allows_cannot_tell else [])]


def _wanted(category: RoundCategory) -> str:
    name = f"{category.checklist}: {category.name}" if category.checklist else category.name
    otherwise = f", or {CANNOT_TELL} if you cannot tell" if category.allows_cannot_tell else ""
    return f"{name}, {category.scale.describe()}{otherwise}."


def _schema(answers: list[Score]) -> dict[str, Any]:
    types = sorted({"string" if isinstance(answer, str) else "number" for answer in answers})
    return {"type": types[0] if len(types) == 1 else types, "enum": answers}
