from analysis.further.planner import Plan
from analysis.plurals import counted
from analysis.render.further import further_files
from analysis.report.diagnosis.panel import LARGEST_REALISTIC_PANEL
from analysis.report.wording import listed


def plan_files(plan: Plan) -> dict[str, bytes]:
    tables = {
        "plan": plan.designs,
        "categories": plan.needs if plan.pilot else None,
        "reliable_mean": plan.means if len(plan.means) else None,
    }
    pilots = [plan.pilot] if plan.pilot else []
    return further_files("plan", "Study plan", pilots, tables, plan=plan, for_a_mean=for_a_mean(plan))


def for_a_mean(plan: Plan) -> str:
    """How many people on each prompt make their mean score reliable."""
    is_realistic = (plan.means.annotators <= LARGEST_REALISTIC_PANEL).fillna(False)
    reached, beyond = plan.means[is_realistic], plan.means.category[~is_realistic]
    sentences = []
    if len(reached):
        scope = f" of {listed(reached.category)}" if len(beyond) else ""
        people = counted(reached.annotators.max(), "person", "people")
        sentences.append(
            f"For the mean score{scope} to have a reliability of 0.80, put {people} on each prompt."
        )
    if len(beyond):
        scope = f" on {listed(beyond)}" if plan.pilot else ""
        sentences.append(f"No panel of up to {LARGEST_REALISTIC_PANEL} would give a reliable mean{scope}.")
    return " ".join(sentences)
