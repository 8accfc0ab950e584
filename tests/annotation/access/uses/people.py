from tests.annotation.access.url_table import COORDINATORS, UNBLINDED, both, by_phase, get

USES = [
    *(get(name, COORDINATORS, shows_names=True) for name in ("people", "person", "api:members")),
    *both("invite", "POST", "members", UNBLINDED, people="Someone", role="researcher"),
    *both("edit-person", "PATCH", "member", UNBLINDED, name="Corrected"),
    *both("reissue-link", "POST", "link", UNBLINDED),
    *both("revoke-access", "POST", "revoke", COORDINATORS),
    *both("withdraw", "POST", "withdrawal", COORDINATORS),
    *both("readmit", "DELETE", "withdrawal", COORDINATORS),
    *both("exclude", "POST", "exclusion", by_phase(main=COORDINATORS, closed=COORDINATORS)),
    *both("put-back", "DELETE", "exclusion", COORDINATORS),
    *both("erase", "POST", "erase", COORDINATORS, confirm="other"),
]
