from uuid import UUID

from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.access.roles import colleague, colleagues
from annotation.api import outputs
from annotation.api.base import Endpoint
from annotation.inputs import people as inputs
from annotation.services import accounts, erasure, members
from annotation.services.exclusion import set_excluded


class Members(Endpoint):
    @extend_schema(responses=outputs.Person(many=True))
    def get(self, request: Request, slug: str) -> Response:
        """Members with their names and addresses, which only coordinators see."""
        return self.listed(colleagues(self.member), outputs.Person)

    @extend_schema(request=inputs.Invitations, responses={201: outputs.InvitationList})
    def post(self, request: Request, slug: str) -> Response:
        """Invite people. Their links are in this answer only."""
        invitations = members.invite(self.coordinator, **self.given(inputs.Invitations))
        return Response(outputs.InvitationList({"results": invitations}).data, status=201)


class OneMember(Endpoint):
    @extend_schema(request=inputs.PersonDetails, responses=outputs.Person)
    def patch(self, request: Request, slug: str, uid: UUID) -> Response:
        """Correct a member's name, address or role."""
        person = colleague(self.member, uid)
        edited = members.edit_member(self.member, person, **self.given(inputs.PersonDetails))
        return Response(outputs.Person(edited).data)


class Link(Endpoint):
    @extend_schema(request=inputs.Delivery, responses={201: outputs.InvitationOutput})
    def post(self, request: Request, slug: str, uid: UUID) -> Response:
        """Issue a new sign-in link. Earlier ones stop working."""
        invitation = members.reissue_link(
            self.member, colleague(self.member, uid), **self.given(inputs.Delivery)
        )
        return Response(outputs.InvitationOutput(invitation).data, status=201)


class Revoke(Endpoint):
    @extend_schema(request=None, responses={204: None})
    def post(self, request: Request, slug: str, uid: UUID) -> Response:
        """Sign a member out everywhere, and cancel their links, tokens and password."""
        members.revoke_access(self.member, colleague(self.member, uid))
        return Response(status=204)


class Withdrawal(Endpoint):
    @extend_schema(request=None, responses={204: None})
    def post(self, request: Request, slug: str, uid: UUID) -> Response:
        """Withdraw a member. Their scores stay, and nothing waits for them."""
        members.withdraw(self.member, colleague(self.member, uid))
        return Response(status=204)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, slug: str, uid: UUID) -> Response:
        """Readmit a withdrawn member."""
        members.readmit(self.member, colleague(self.member, uid))
        return Response(status=204)


class Exclusion(Endpoint):
    @extend_schema(request=None, responses={204: None})
    def post(self, request: Request, slug: str, uid: UUID) -> Response:
        """Leave an annotator out of the main round's figures and final labels. Their scores stay."""
        set_excluded(self.member, colleague(self.member, uid), is_excluded=True)
        return Response(status=204)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, slug: str, uid: UUID) -> Response:
        """Put their scores back."""
        set_excluded(self.member, colleague(self.member, uid), is_excluded=False)
        return Response(status=204)


class Erase(Endpoint):
    @extend_schema(request=inputs.Confirmation, responses={204: None})
    def post(self, request: Request, slug: str, uid: UUID) -> Response:
        """Erase a person, their scores and the stored reports. `confirm` is their pseudonym."""
        erasure.erase_member(self.member, colleague(self.member, uid), **self.given(inputs.Confirmation))
        return Response(status=204)


class Tokens(Endpoint):
    @extend_schema(responses=outputs.Token(many=True))
    def get(self, request: Request) -> Response:
        """The caller's API tokens."""
        return self.listed(self.user.apitoken_set.order_by("pk"), outputs.Token)

    @extend_schema(request=inputs.NewToken, responses={201: outputs.IssuedToken})
    def post(self, request: Request) -> Response:
        """Make a token. Its secret is in this answer only."""
        token, secret = accounts.issue_token(self.user, **self.given(inputs.NewToken))
        return Response({"id": token.pk, "token": secret}, status=201)


class OneToken(Endpoint):
    @extend_schema(responses={204: None})
    def delete(self, request: Request, id: int) -> Response:
        """Revoke one of the caller's tokens."""
        accounts.revoke_token(self.user, id)
        return Response(status=204)
