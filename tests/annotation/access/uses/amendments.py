from tests.annotation.access.url_table import ANALYSES, COORDINATORS, STAFF, api, by_phase, form, get

BETWEEN_ROUNDS = by_phase(calibration=COORDINATORS, review=COORDINATORS)

IN_PROGRESS = by_phase(COORDINATORS, closed=set())


def first_prompt(world):
    return world.prompt


USES = [
    get("prompts", COORDINATORS),
    form("add-prompts", IN_PROGRESS, prompts=("more.txt", "One more.\n")),
    form("change-headings", COORDINATORS, **{"headings.text": "Statement"}),
    get("prompt", COORDINATORS).at(id=first_prompt),
    form("prompt", COORDINATORS, **{"fields.text": "Corrected."}).at(id=first_prompt),
    form("retire-prompt", COORDINATORS).at(id=first_prompt),
    form("restore-prompt", COORDINATORS).at(id=first_prompt),
    get("categories", COORDINATORS),
    form("add-category", BETWEEN_ROUNDS, name="Tone"),
    get("category", COORDINATORS).at(key="time"),
    form("save-wording", COORDINATORS, name="When").at(key="time"),
    form("rescale", BETWEEN_ROUNDS, high=3).at(key="time"),
    form("drop-category", BETWEEN_ROUNDS).at(key="time"),
    form("add-example", COORDINATORS, text="Noon follows dawn.").at(key="time"),
    form("remove-example", COORDINATORS, 404).at(key="time", id=0),
    api("POST", "more-prompts", IN_PROGRESS, prompts=("more.txt", "One more.\n")),
    api("GET", "prompt", COORDINATORS).at(source_id="p0"),
    api("PATCH", "prompt", COORDINATORS, fields={"text": "Corrected."}).at(source_id="p0"),
    api("PUT", "retirement", COORDINATORS).at(source_id="p0"),
    api("DELETE", "retirement", COORDINATORS).at(source_id="p0"),
    api("POST", "categories", BETWEEN_ROUNDS, name="Tone", scale="1-3"),
    api("PATCH", "category", COORDINATORS, name="When").at(key="time"),
    api("DELETE", "category", BETWEEN_ROUNDS).at(key="time"),
    api("PUT", "category-scale", BETWEEN_ROUNDS, scale="1-3").at(key="time"),
    api("POST", "examples", COORDINATORS, text="Noon follows dawn.").at(key="time"),
    api("DELETE", "example", COORDINATORS, 404).at(id=0),
    api("GET", "round-categories", STAFF),
    get("api:history", ANALYSES, shows_scores=True),
]
