from typing import Any

from annotation.inputs.release import ReleaseChoices
from annotation.queries.systems import system_attributes
from annotation.services.adjudication import reveal_closed_main
from annotation.views.base import StudyPage
from annotation.views.forms import InputForm


class Release(StudyPage):
    template_name = "release/release.html"
    tab = "labels"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        main = reveal_closed_main(self.member)
        has_no_licence = main.study.has_cycic3_texts
        return super().get_context_data(**kwargs) | {
            "has_no_licence": has_no_licence,
            "system_attributes": system_attributes(main),
            "form": InputForm(ReleaseChoices, initial={"texts": not has_no_licence}),
        }
