"""Writes the guidelines page from a study's instructions, categories, scales and examples."""

from annotation.models import Category, Example, Round, RoundCategory, Study
from annotation.queries.markdown import literal
from annotation.queries.prompts import example_lines, short_text, shown_fields

SCALE_HEADING = "## The scale"
EXAMPLES_HEADING = "Examples:"
EXAMPLE_LENGTH = 2_000


def render(study: Study) -> str:
    parts = [study.instructions]
    if shared := shared_scale_text(study):
        has_heading = SCALE_HEADING in study.instructions.splitlines()
        parts += [shared] if has_heading else [SCALE_HEADING, shared]
    for category, scale_text in scale_texts(study).items():
        examples = "\n".join(map(example_item, category.examples.all()))
        parts += [heading(category), category.definition, "" if shared else scale_text]
        # Without a line between them, Markdown would run the scale's list and the examples into one.
        parts += [EXAMPLES_HEADING, examples] if examples else []
    return "\n\n".join(filter(None, parts)) + "\n"


def heading(category: Category) -> str:
    return f"## {literal(category.name)}"


def definition_text(category: Category) -> str:
    """Its definition and its examples."""
    examples = "\n".join(map(example_item, category.examples.all()))
    return f"{category.definition}\n\n{examples}".strip()


def example_item(example: Example) -> str:
    first, *fields = map(literal, example_lines(example, EXAMPLE_LENGTH))
    return "\n".join([f"- {first}", *(f"  - {field}" for field in fields)])


def whole_examples(study: Study) -> list[tuple[Example, list[dict[str, str]]]]:
    """With their fields as the desk shows them, where the page can only quote a prompt in short."""
    examples = Example.objects.filter(category__study=study).select_related("category", "prompt__study")
    return [
        (example, shown_fields(study, example.prompt))
        for example in examples
        if example.prompt and short_text(example.prompt, EXAMPLE_LENGTH) != example.prompt.text
    ]


def shared_scale_text(study: Study) -> str:
    """Empty unless every category is answered in the same way."""
    texts = set(scale_texts(study).values())
    return texts.pop() if len(texts) == 1 else ""


def scale_texts(study: Study) -> dict[Category, str]:
    """For each category that someone may yet score: a late joiner still does the latest calibration."""
    main = _answers(study.main_round)
    calibration = _answers(study.latest_calibration) if study.latest_calibration else main
    texts = {}
    for category in study.categories.prefetch_related("examples__prompt__study"):
        first, later = calibration.get(category.pk), main.get(category.pk)
        if first and first == later:
            texts[category] = first
        elif first or later:
            absent = "It is not asked."
            texts[category] = (
                f"**In calibration.** {first or absent}\n\n**In the main round.** {later or absent}"
            )
    return texts


def _answers(round: Round) -> dict[int, str]:
    asked = round.round_categories.all()
    return {category.category_id: _how_to_answer(category) for category in asked}


def _how_to_answer(category: RoundCategory) -> str:
    scale = category.scale
    if category.checklist:
        sentence = f"Tick it under “{literal(category.checklist)}” if it applies."
    else:
        sentence = f"The answer is {literal(scale.describe())}."
    if category.allows_cannot_tell:
        sentence += " If the prompt does not let you decide, answer “cannot tell”."
    named = [_point_line(str(point), scale.name_of(point)) for point in scale.points if scale.name_of(point)]
    return "\n\n".join(filter(None, [sentence, "\n".join(named)]))


def _point_line(point: str, name: str) -> str:
    short, _, explanation = name.partition(": ")
    if explanation:
        return f"- **{literal(point)}, {literal(short)}:** {literal(explanation)}"
    return f"- **{literal(point)}:** {literal(name)}"
