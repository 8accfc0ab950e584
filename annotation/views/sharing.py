from typing import Any

from django.http import HttpResponse

from annotation.access.hidden_ids import require_ids_open
from annotation.access.roles import require_staff
from annotation.inputs.sharing import Sharing
from annotation.queries import coverage
from annotation.services.sharing_settings import change_sharing, present_sharing
from annotation.views.base import CoordinatorPage, FormAction, StudyPage
from annotation.views.forms import InputForm


class SharedWork(StudyPage):
    template_name = "study/sharing.html"
    tab = "board"

    def check_access(self) -> None:
        require_staff(self.member)
        require_ids_open(self.member)

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        study = self.member.study
        round = study.main_round
        return super().get_context_data(**kwargs) | {
            "round": round,
            "totals": coverage.totals(round),
            "page": self.paginate(coverage.short_prompts(self.member, round)),
            "most_listed": coverage.MOST_LISTED,
            "surplus": coverage.surplus_prompts(self.member, round),
            "sharing_form": InputForm(Sharing, stored=present_sharing(study)),
        }


class SaveSharing(FormAction, CoordinatorPage, SharedWork):
    input_class = Sharing
    form_name = "sharing_form"

    def form_valid(self, form: InputForm) -> HttpResponse:
        change_sharing(self.member, based_on=form.seen, **form.edited_data)
        return self.done("Work is now shared out in this way.")
