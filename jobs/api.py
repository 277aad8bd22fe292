"""Long work in the API: `Prefer: respond-async`, and following a job."""

import re
from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar, cast

import orjson
from django.http import HttpResponseBase
from django.urls import path, reverse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, OpenApiResponse, extend_schema, extend_schema_field
from rest_framework import serializers
from rest_framework.exceptions import Throttled
from rest_framework.generics import GenericAPIView
from rest_framework.permissions import AllowAny, IsAuthenticated
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from accounts.scopes import ANY_WRITE
from config.api.errors import ErrorResponseSerializer
from config.api.schema import DEFERRED_ANSWER
from deckwright.core.problems import Conflict, Problem
from jobs.following import refresh, wait_for
from jobs.models import Job, JobContent, Status
from jobs.pages import collect, is_download
from jobs.queue import TooManyJobs, cancel, get_job, has_worker
from jobs.requests import Replay, stored_response, submit_request

Method = TypeVar("Method", bound=Callable[..., HttpResponseBase])

_ASYNC = "respond-async"
_RETRY_SECONDS = 5
_JOB_ID = OpenApiParameter("id", str, OpenApiParameter.PATH, description="The job's `id`.")


class ProgressSerializer(serializers.Serializer):
    stage = serializers.CharField(allow_blank=True)
    done = serializers.IntegerField()
    total = serializers.IntegerField(help_text="Of this stage; 0 where it is not known.")


class JobSerializer(serializers.Serializer):
    id = serializers.CharField()
    url = serializers.SerializerMethodField()
    label = serializers.CharField()  # type: ignore[assignment]
    status = serializers.ChoiceField(Status.values, help_text="A request that was refused has `failed`.")
    progress = ProgressSerializer(source="*")
    can_cancel = serializers.BooleanField(help_text="False once it has begun to save.")
    error = serializers.CharField(allow_blank=True, help_text="Why it failed with no result.")
    result_status = serializers.SerializerMethodField(help_text="The HTTP status of the request's answer.")
    result_url = serializers.SerializerMethodField(help_text="Gives that answer, as it would have come.")
    created_at = serializers.DateTimeField()
    finished_at = serializers.DateTimeField(allow_null=True)

    def get_url(self, job: Job) -> str:
        return self.context["request"].build_absolute_uri(reverse("api:job-detail", args=[job.pk]))

    def get_result_status(self, job: Job) -> int | None:
        return job.answer["status"] if _has_result(job) and job.answer else None

    def get_result_url(self, job: Job) -> str | None:
        return f"{self.get_url(job)}result/" if _has_result(job) else None


class JobDetailSerializer(JobSerializer):
    result = serializers.SerializerMethodField(help_text="That answer's body, unless it is a file.")

    @extend_schema_field({"type": "object", "additionalProperties": {}, "nullable": True})
    def get_result(self, job: Job) -> Any:
        content = _has_result(job) and not is_download(job) and job.content(JobContent.Role.OUTPUT)
        return orjson.loads(content) if content and content.startswith(b"{") else None


def long_work(
    label: str, when: Callable[[Request], object] = lambda request: True
) -> Callable[[Method], Method]:
    """Have a worker run this method, which must be the first to read the request's body.

    `label` may read `{view.…}`. What it cannot find, such as a game, is refused before there is a job.
    """

    def decorate(method: Method) -> Method:
        @wraps(method)
        def as_job(view: APIView, request: Request, *args: Any, **kwargs: Any) -> HttpResponseBase:
            is_async = _ASYNC in re.split(r"\s*[,;]\s*", request.headers.get("Prefer", "").strip().lower())
            if isinstance(request._request, Replay) or not (is_async or (when(request) and has_worker())):
                return method(view, request, *args, **kwargs)
            try:
                job = submit_request(request._request, label.format(view=view), is_page=False)
            except TooManyJobs as error:
                refusal = Throttled(detail=str(error), code=error.problems[0].code)
                vars(refusal)["wait"] = _RETRY_SECONDS
                raise refusal from None
            if not is_async:
                return collect(wait_for(job))
            shown = _shown(request, refresh(job))
            return Response(shown, 202, headers={"Location": shown["url"], "Preference-Applied": _ASYNC})

        setattr(as_job, DEFERRED_ANSWER, JobDetailSerializer)
        return cast(Method, as_job)

    return decorate


@extend_schema(tags=["jobs"])
class JobsView(GenericAPIView):
    permission_classes = [IsAuthenticated]
    queryset = Job.objects.none()
    filter_backends: Any = []

    @extend_schema(
        operation_id="jobs_list", summary="Your jobs, newest first", responses=JobSerializer(many=True)
    )
    def get(self, request: Request) -> Response:
        page = self.paginate_queryset(Job.objects.listed_for(request.user))
        return self.get_paginated_response(JobSerializer(page, many=True, context={"request": request}).data)


@extend_schema(tags=["jobs"], parameters=[_JOB_ID])
class JobView(APIView):
    @extend_schema(operation_id="jobs_retrieve", summary="A job's progress", responses=JobDetailSerializer)
    def get(self, request: Request, id: str) -> Response:
        return _private(Response(_shown(request, refresh(get_job(request.user, id)))))


@extend_schema(tags=["jobs"], parameters=[_JOB_ID])
class ResultView(APIView):
    @extend_schema(
        operation_id="jobs_result",
        summary="The answer to a job's request, with its own status and content type",
        responses={
            (200, "application/json"): OpenApiResponse(OpenApiTypes.OBJECT, "The answer."),
            (200, "application/octet-stream"): OpenApiResponse(OpenApiTypes.BINARY, "The answer."),
            409: OpenApiResponse(ErrorResponseSerializer, "The job has no answer, or that was the answer."),
        },
    )
    def get(self, request: Request, id: str) -> HttpResponseBase:
        if not _has_result(job := refresh(get_job(request.user, id))):
            raise Conflict(
                Problem("no_result", job.error or f"The job has no result here; it is {job.status}.")
            )
        return _private(stored_response(job))


@extend_schema(tags=["jobs"], parameters=[_JOB_ID])
class CancelView(APIView):
    write_scope = ANY_WRITE
    permission_classes = [AllowAny]

    @extend_schema(
        operation_id="jobs_cancel",
        summary="Stop a job that has not begun to save; it changes nothing",
        request=None,
        responses=JobDetailSerializer,
    )
    def post(self, request: Request, id: str) -> Response:
        cancel(job := get_job(request.user, id))
        return Response(_shown(request, job))


def _has_result(job: Job) -> bool:
    """A page's answer holds its session's secrets, which a token has no right to."""
    return job.answer is not None and not job.arguments["is_page"]


def _shown(request: Request, job: Job) -> dict[str, Any]:
    return JobDetailSerializer(job, context={"request": request}).data


def _private(response: Any) -> Any:
    response.headers["Cache-Control"] = "private, no-store"
    return response


urlpatterns = [
    path("jobs/", JobsView.as_view(), name="job-list"),
    path("jobs/<str:id>/", JobView.as_view(), name="job-detail"),
    path("jobs/<str:id>/result/", ResultView.as_view(), name="job-result"),
    path("jobs/<str:id>/cancel/", CancelView.as_view(), name="job-cancel"),
]
