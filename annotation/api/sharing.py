from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.access.hidden_ids import require_ids_open
from annotation.access.roles import require_staff
from annotation.api.base import Endpoint
from annotation.inputs.sharing import Sharing
from annotation.queries import coverage
from annotation.services.sharing_settings import change_sharing, present_sharing


class PromptCoverage(serializers.Serializer):
    source_id = serializers.CharField(source="prompt.source_id")
    ratings = serializers.IntegerField(help_text="Where a prompt has several screens, of the furthest off.")
    wanted = serializers.IntegerField()


class SharingOutput(serializers.Serializer):
    annotators_per_prompt = serializers.IntegerField(allow_null=True)
    overlap_percent = serializers.IntegerField()
    quota = serializers.IntegerField(allow_null=True)
    hold_hours = serializers.IntegerField()
    rated = serializers.IntegerField(help_text="The main round's ratings, as its export holds them.")
    wanted = serializers.IntegerField()
    missing = serializers.IntegerField()
    surplus = serializers.IntegerField(help_text="Ratings that came after their hold had run out.")
    short_prompts = PromptCoverage(many=True, help_text=f"The first {coverage.MOST_LISTED:,}.")
    surplus_prompts = PromptCoverage(many=True)


class SharedWork(Endpoint):
    @extend_schema(responses=SharingOutput)
    def get(self, request: Request, slug: str) -> Response:
        """How the main round is shared out, and which prompts have too few ratings or too many."""
        require_staff(self.member)
        require_ids_open(self.member)
        study = self.member.study
        round = study.main_round
        totals = coverage.totals(round)
        lists = {
            "short_prompts": coverage.short_prompts(self.member, round),
            "surplus_prompts": coverage.surplus_prompts(self.member, round),
        }
        counts = vars(totals) | {"missing": totals.missing}
        return Response(SharingOutput(present_sharing(study) | counts | lists).data)

    @extend_schema(request=Sharing, responses={204: None})
    def patch(self, request: Request, slug: str) -> Response:
        """Change how a shared-out study shares its work."""
        change_sharing(self.coordinator, **self.given(Sharing))
        return Response(status=204)
