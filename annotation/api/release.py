"""Final labels and the release. Both load pandas and scipy, which a process that only saves does without."""

from django.http import HttpResponse
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request

from annotation.access.blinding import reveal_to_staff
from annotation.access.hidden_ids import require_ids_open
from annotation.api.base import Endpoint
from annotation.api.reports import CSV, attachment
from annotation.inputs.fields import validated
from annotation.inputs.release import ReleaseChoices
from annotation.release.aside import made_aside
from annotation.services.adjudication import reveal_closed_main


class Labels(Endpoint):
    @extend_schema(responses=CSV)
    def get(self, request: Request, slug: str, round: str) -> HttpResponse:
        """The final labels: adjudicated where they were, and estimated from the scores elsewhere."""
        from annotation.release.labels import final_labels_csv

        require_ids_open(self.member)
        labels = made_aside(final_labels_csv, reveal_to_staff(self.member, round))
        return HttpResponse(labels, headers=attachment("labels.csv"))


class Release(Endpoint):
    @extend_schema(parameters=[ReleaseChoices], responses={(200, "application/zip"): bytes})
    def get(self, request: Request, slug: str) -> HttpResponse:
        """The closed study as a data set to deposit. It names nobody."""
        from annotation.release.building import Choices, release_zip

        main = reveal_closed_main(self.member)
        chosen = validated(ReleaseChoices, request.query_params.dict())
        if chosen["texts"] is None:
            chosen["texts"] = not main.study.has_cycic3_texts
        return HttpResponse(
            made_aside(release_zip, main, Choices(**chosen)), headers=attachment("release.zip")
        )
