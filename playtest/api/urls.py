from django.urls import path

from playtest.api.matches import ActionsView, JoinView, MatchesView, MatchView, RevisionView

urlpatterns = [
    path("matches/", MatchesView.as_view()),
    path("matches/<slug:id>/", MatchView.as_view()),
    path("matches/<slug:id>/actions/", ActionsView.as_view()),
    path("matches/<slug:id>/join/", JoinView.as_view()),
    path("matches/<slug:id>/revision/", RevisionView.as_view()),
]
