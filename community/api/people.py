"""A game's members and invitations."""

from typing import Any

from django.http import Http404
from django.urls import reverse
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.permissions import IsAuthenticated
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from accounts.idempotency import idempotent
from cards.api.base import GameView, actor_of
from community import invitations, members
from community.models import Invitation, Role
from config.api.views import validated
from deckwright.core.problems import refuse


class RoleSerializer(serializers.Serializer):
    role = serializers.ChoiceField(members.ROLES, help_text="`owner` hands the game over.")


class MemberSerializer(serializers.Serializer):
    username = serializers.CharField(source="user.username")
    role = serializers.ChoiceField(members.ROLES)


class InvitationSerializer(serializers.ModelSerializer):
    role = serializers.ChoiceField(Role.values)
    label = serializers.CharField(  # type: ignore[assignment]
        max_length=100, default="", allow_blank=True, help_text="Who it is for, as a reminder."
    )
    invited_by = serializers.CharField(source="invited_by.username", read_only=True)

    class Meta:
        model = Invitation
        fields = ["id", "role", "label", "invited_by", "created_at", "expires_at"]
        read_only_fields = ["expires_at"]


class NewInvitationSerializer(InvitationSerializer):
    invitation = serializers.CharField(help_text="The secret, shown this once.")
    url = serializers.CharField(help_text="The page that accepts it.")

    class Meta(InvitationSerializer.Meta):
        fields = [*InvitationSerializer.Meta.fields, "invitation", "url"]


class AcceptanceSerializer(serializers.Serializer):
    invitation = serializers.CharField(max_length=500, help_text="The secret, or the whole link.")


class MembershipSerializer(serializers.Serializer):
    game = serializers.CharField()
    role = serializers.ChoiceField(members.ROLES)


@extend_schema(tags=["people"])
class PeopleView(GameView):
    write_scope = "games"
    permission_classes = [IsAuthenticated]


class MembersView(PeopleView):
    @extend_schema(
        operation_id="members_list",
        summary="A game's owner, maintainers and testers, for those among them",
        responses=MemberSerializer(many=True),
    )
    def get(self, request: Request, game: str) -> Response:
        shown: Any = members.members_shown_to(actor_of(request), self.game)
        return self.get_paginated_response(MemberSerializer(self.paginate_queryset(shown), many=True).data)


class MemberView(PeopleView):
    @extend_schema(
        operation_id="members_update",
        summary="Change a member's role, or hand the game over",
        request=RoleSerializer,
        responses=MemberSerializer,
    )
    def put(self, request: Request, game: str, username: str) -> Response:
        members.require_game_owner(actor := actor_of(request), self.game)
        role = validated(RoleSerializer, request.data)["role"]
        member = members.change_role(actor=actor, game=self.game, username=username, role=role)
        return Response(MemberSerializer(member).data)

    @extend_schema(
        operation_id="members_partial_update",
        summary="The same as PUT",
        request=RoleSerializer,
        responses=MemberSerializer,
    )
    def patch(self, request: Request, game: str, username: str) -> Response:
        return self.put(request, game, username)

    @extend_schema(operation_id="members_destroy", summary="Remove a member, or leave", responses={204: None})
    def delete(self, request: Request, game: str, username: str) -> Response:
        members.remove_member(actor=actor_of(request), game=self.game, username=username)
        return Response(status=204)


class InvitationsView(PeopleView):
    @extend_schema(
        operation_id="invitations_list",
        summary="The invitations that can still be accepted, for the game's owner",
        responses=InvitationSerializer(many=True),
    )
    def get(self, request: Request, game: str) -> Response:
        members.require_game_owner(actor_of(request), self.game)
        page = self.paginate_queryset(self.game.invitations.open().select_related("invited_by"))
        return self.get_paginated_response(InvitationSerializer(page, many=True).data)

    @extend_schema(
        operation_id="invitations_create",
        summary="Make a link that lets one person in",
        request=InvitationSerializer,
        responses={201: NewInvitationSerializer},
    )
    @idempotent
    def post(self, request: Request, game: str) -> Response:
        members.require_game_owner(actor := actor_of(request), self.game)
        given = validated(InvitationSerializer, request.data)
        made, secret = invitations.invite(actor=actor, game=self.game, **given)
        url = request.build_absolute_uri(reverse("invitation", args=[secret]))
        answer = {**InvitationSerializer(made).data, "invitation": secret, "url": url}
        return Response(answer, status=201, headers={"Cache-Control": "no-store"})


class InvitationView(PeopleView):
    @extend_schema(operation_id="invitations_destroy", summary="Revoke an invitation", responses={204: None})
    def delete(self, request: Request, game: str, id: int) -> Response:
        invitations.revoke_invitation(actor=actor_of(request), game=self.game, invitation_id=id)
        return Response(status=204)


class AcceptView(APIView):
    write_scope = "games"

    @extend_schema(
        tags=["people"],
        operation_id="invitations_accept",
        summary="Accept an invitation",
        request=AcceptanceSerializer,
        responses=MembershipSerializer,
    )
    def post(self, request: Request) -> Response:
        secret = validated(AcceptanceSerializer, request.data)["invitation"].rstrip("/").rpartition("/")[2]
        try:
            game = invitations.accept_invitation(actor=actor_of(request), secret=secret)
        except Http404 as error:
            raise refuse("bad_invitation", str(error), field="invitation") from None
        return Response({"game": game.slug, "role": members.role_of(actor_of(request), game)})
