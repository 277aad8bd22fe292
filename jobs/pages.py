"""Long work on pages, in the site and the admin."""

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar, cast

from django.http import HttpRequest, HttpResponse, HttpResponseBase, HttpResponseRedirect
from django.urls import reverse
from django.utils.http import escape_leading_slashes

from deckwright.core.problems import Conflict, Problem
from jobs.following import wait_for
from jobs.models import Job
from jobs.queue import forget, has_worker
from jobs.requests import Replay, stored_response, submit_request

View = TypeVar("View", bound=Callable[..., HttpResponseBase])
Condition = Callable[[HttpRequest], object]

PATIENT_SECONDS = 3.0
_PARAMETER = "job"


def is_post(request: HttpRequest) -> bool:
    return request.method == "POST"


def long_work(label: str, when: Condition = lambda request: True) -> Callable[[View], View]:
    """Have a worker run this view. If it takes more than a moment, a browser is shown its progress.

    Put it under `page` and `login_required`, so that what they refuse makes no job. `label` may read the
    parts of the address, such as `{game}`.
    """

    def decorate(view: View) -> View:
        @wraps(view)
        def as_job(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
            if isinstance(request, Replay) or not when(request) or not has_worker():
                return view(request, *args, **kwargs)
            job = submit_request(request, label.format(**kwargs), is_page=True)
            is_watched = (
                "text/html" in request.headers.get("Accept", "") and "HX-Request" not in request.headers
            )
            if not (wait_for(job, PATIENT_SECONDS) if is_watched else wait_for(job)).is_finished:
                return _see_other(reverse("job", args=[job.pk]))
            return collect(job)

        return cast(View, as_job)

    return decorate


def collect(job: Job) -> HttpResponse:
    """A finished job's answer, for the request that waited for it. Nothing more is kept."""
    try:
        if job.answer is None:
            raise Conflict(
                Problem(f"job_{job.status}", job.error or "The job was cancelled, and changed nothing.")
            )
        return stored_response(job)
    finally:
        forget(Job.objects.filter(pk=job.pk))


def result_address(job: Job) -> str:
    """The address that was asked for, so that the page's own links and forms work."""
    address = job.arguments["address"]
    return f"{address}{'&' if '?' in address else '?'}{_PARAMETER}={job.pk}"


def job_results(get_response: Callable[[HttpRequest], HttpResponse]) -> Callable[[HttpRequest], HttpResponse]:
    """Answer a `result_address`. A page is shown once, as a reload must show how things are now."""

    def middleware(request: HttpRequest) -> HttpResponse:
        query = request.META.get("QUERY_STRING", "")
        rest, _, last = query.rpartition("&")
        name, _, id = last.partition("=")
        if name != _PARAMETER or len(id) != Job._meta.pk.max_length or not (id.isascii() and id.isalnum()):
            return get_response(request)
        request.META["QUERY_STRING"] = rest
        vars(request).pop("GET", None)
        if request.method != "GET":
            return get_response(request)
        job = Job.objects.visible_to(request.user).filter(pk=id, answer__isnull=False).first()
        if not job or job.arguments.get("address") != request.get_full_path():
            return _see_other(escape_leading_slashes(request.get_full_path()))
        response = stored_response(job)
        response.headers["Cache-Control"] = "private, no-store"
        if job.answer and job.answer["method"] == "GET" and not is_download(job):
            forget(Job.objects.filter(pk=job.pk))
        return response

    return middleware


def is_download(job: Job) -> bool:
    return bool(job.answer and "Content-Disposition" in job.answer["headers"])


def _see_other(address: str) -> HttpResponse:
    return HttpResponseRedirect(address, status=303)
