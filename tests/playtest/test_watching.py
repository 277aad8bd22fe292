"""Many waiting browsers share one query."""

import json

import pytest
from django.http import Http404

from playtest import watching
from playtest.models import Match
from tests.playtest.match_api import MATCHES, start


class Clock:
    now = 100.0

    def __call__(self):
        return self.now


def test_one_query_answers_for_every_watched_match_and_only_briefly(api, monsuno, django_assert_num_queries):
    one, other, gone = (start(api)["id"] for _ in range(3))
    watch = watching.Watch(clock := Clock())
    Match.objects.update(revision=4)
    assert [watch.read(key) for key in (one, other, gone)] == [4, 4, 4]
    Match.objects.filter(key=other).update(revision=5)
    Match.objects.filter(key=gone).delete()
    clock.now += 0.11
    assert watch.recall(other) is None
    with django_assert_num_queries(1):
        assert (watch.read(one), watch.recall(other), watch.recall(gone)) == (4, 5, None)
    with pytest.raises(Http404):
        watch.read(gone)
    clock.now += 6
    assert (watch.read(one), watch.recall(other)) == (4, None)


@pytest.mark.parametrize(
    ("more", "is_quick"),
    [({}, True), ({"REQUEST_METHOD": "POST"}, False), ({"HTTP_ORIGIN": "https://example.org"}, False)],
)
def test_the_quick_answer_is_the_routes_own(api, monsuno, monkeypatch, more, is_quick):
    key = start(api)["id"]
    path = f"{MATCHES}{key}/revision/"
    monkeypatch.setattr(watching, "WATCH", watching.Watch(Clock()))
    watching.WATCH.read(key)
    application = watching.answering_watchers(lambda *_: [b'"the long way"'])
    (body,) = application({"PATH_INFO": path, "REQUEST_METHOD": "GET", **more}, lambda *_: None)
    assert json.loads(body) == (api.get(path).json() if is_quick else "the long way")
