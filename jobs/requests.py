"""A request as a job. A worker sends it through the site again, so its answer is the same."""

import io
from functools import cache, partial
from typing import Any

import orjson
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.handlers.base import BaseHandler
from django.core.handlers.wsgi import WSGIRequest
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect, QueryDict
from django.utils.datastructures import MultiValueDict

from accounts.authentication import PROVEN_USER
from config.admission import step_aside
from config.api.throttling import COUNTED
from jobs.models import Job, JobContent
from jobs.queue import Asker, Outcome, submit

_KEPT = ("REQUEST_METHOD", "SCRIPT_NAME", "PATH_INFO", "QUERY_STRING", "CONTENT_TYPE", "REMOTE_ADDR")
_OF_TRANSFER = ("HTTP_ACCEPT_ENCODING", "HTTP_IF_NONE_MATCH")  # an answer is stored whole and plain
_FORMS = ("multipart/form-data", "application/x-www-form-urlencoded")


class Replay(WSGIRequest):
    """Its host was checked by the server that took it, whose names a worker need not know."""

    def get_host(self) -> str:
        return self.META["deckwright.host"]

    @property
    def scheme(self) -> str:
        return self.META["wsgi.url_scheme"]


def submit_request(request: HttpRequest, label: str, *, is_page: bool) -> Job:
    step_aside()
    environ = {
        name: value
        for name, value in request.META.items()
        if name in _KEPT or (name.startswith("HTTP_") and name not in _OF_TRANSFER)
    }
    environ |= {"deckwright.host": request.get_host(), "wsgi.url_scheme": request.scheme}
    # As WSGI gives it; Django has since decoded it in place.
    environ["PATH_INFO"] = request.path_info.encode().decode("latin-1")
    head: dict[str, Any] = {"environ": environ}
    if not is_page:
        environ.pop("HTTP_COOKIE", None)
        if "HTTP_AUTHORIZATION" in environ:  # a token is stored nowhere
            environ |= {"HTTP_AUTHORIZATION": "", PROVEN_USER: request.user.pk}
    if is_page and request.content_type in _FORMS:  # the check for forgery has already read the body
        files = [(field, file) for field in request.FILES for file in request.FILES.getlist(field)]
        head["fields"] = request.POST.urlencode()
        head["files"] = [(field, file.name, file.content_type, file.size) for field, file in files]
        parts = [chunk for _, file in files for chunk in file.chunks()]
    else:
        parts = [request.read()]
    return submit(
        answer_request,
        asker=Asker.of(request),
        label=label,
        arguments={
            "is_page": is_page,
            "address": request.get_full_path(),
            "from": request.headers.get("Referer", ""),
        },
        content=b"".join([orjson.dumps(head), b"\n", *parts]),
    )


def answer_request(job: Job) -> Outcome:
    request = _stored_request(job)
    response = _site().get_response(request)
    content = response.getvalue()
    answer = {
        "method": request.method,
        "status": response.status_code,
        "headers": dict(response.headers),
        "cookies": [cookie.OutputString() for cookie in response.cookies.values()],
    }
    request.close()
    return Outcome(answer, content, is_refusal=response.status_code >= 400)


def stored_response(job: Job) -> HttpResponse:
    answer: Any = job.answer
    location = answer["headers"].get("Location")
    make = partial(HttpResponseRedirect, location) if location else HttpResponse
    response = make(
        content=job.content(JobContent.Role.OUTPUT), status=answer["status"], headers=answer["headers"]
    )
    for cookie in answer["cookies"]:
        response.cookies.load(cookie)
    return response


def _stored_request(job: Job) -> Replay:
    stored = io.BytesIO(job.content(JobContent.Role.INPUT))
    head = orjson.loads(stored.readline())
    length = 0 if "fields" in head else len(stored.getvalue()) - stored.tell()
    request = Replay({**head["environ"], "wsgi.input": stored, "CONTENT_LENGTH": str(length), COUNTED: True})
    if "fields" in head:
        files: MultiValueDict[str, Any] = MultiValueDict()
        for field, name, content_type, size in head["files"]:
            files.appendlist(field, SimpleUploadedFile(name, stored.read(size), content_type))
        vars(request).update(_post=QueryDict(head["fields"]), _files=files)
        stored.close()
    return request


@cache
def _site() -> BaseHandler:
    handler = BaseHandler()
    handler.load_middleware()
    return handler
