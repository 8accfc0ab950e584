from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.access.blinding import reveal_review, reveal_round
from annotation.api import outputs
from annotation.api.base import Endpoint
from annotation.inputs import studies as inputs
from annotation.queries.meeting import Meeting
from annotation.queries.meeting_advice import Advice
from annotation.queries.remarks import remarks
from annotation.services import meeting


class Review(Endpoint):
    @extend_schema(responses=outputs.MeetingOutput)
    def get(self, request: Request, slug: str, round: str) -> Response:
        """A calibration round's prompts, most disputed first, and each category's headline alpha."""
        held = Meeting(reveal_review(self.member, round))
        return Response(outputs.MeetingOutput(held, context={"member": self.member}).data)

    @extend_schema(request=inputs.MeetingNotes, responses={204: None})
    def put(self, request: Request, slug: str, round: str) -> Response:
        """Save the meeting's notes."""
        meeting.save_notes(self.coordinator, round, **self.given(inputs.MeetingNotes))
        return Response(status=204)


class ReviewAdvice(Endpoint):
    @extend_schema(responses=outputs.AdviceOutput)
    def get(self, request: Request, slug: str, round: str) -> Response:
        """Why people disagree in each category, where the caller stands apart, and what to repeat."""
        advice = Advice(Meeting(reveal_review(self.member, round)))
        repeat = advice.repeat()
        found = {
            "findings": advice.diagnosis.findings,
            "differences": advice.differences(self.member.pseudonym),
            "repeat": repeat if repeat.prompts else None,
        }
        return Response(outputs.AdviceOutput(found).data)


class Decide(Endpoint):
    @extend_schema(request=inputs.Decision, responses={204: None})
    def put(self, request: Request, slug: str, round: str, id: int) -> Response:
        """Record a decision on a prompt, and perhaps make it an example."""
        meeting.decide(self.coordinator, round, id, **self.given(inputs.Decision))
        return Response(status=204)


class Remarks(Endpoint):
    @extend_schema(responses=outputs.Remark(many=True))
    def get(self, request: Request, slug: str, round: str) -> Response:
        """Annotators' flags and notes."""
        revealed = reveal_round(self.member, round)
        return self.listed(remarks(revealed), outputs.Remark, member=self.member, round=revealed)
