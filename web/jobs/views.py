from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.cache import never_cache

from deckwright.core.limits import LIMITS
from jobs.following import refresh
from jobs.models import Job
from jobs.pages import is_download, result_address
from jobs.queue import cancel, get_job
from web.pages import page, reporting, wants_fragment


@page()
@login_required
@never_cache
def listing(request: HttpRequest) -> HttpResponse:
    context = {"jobs": Job.objects.listed_for(request.user), "kept_minutes": LIMITS.job_kept_minutes}
    return render(request, "jobs/list.html", context)


@page("GET", "POST")
@never_cache
def progress(request: HttpRequest, id: str) -> HttpResponse:
    job = get_job(request.user, id)
    if request.method == "POST":
        if wants_fragment(request):
            cancel(job)
            return HttpResponse(status=204)
        with reporting(request):
            cancel(job)
        return redirect("job", id)
    came_from = refresh(job).arguments.get("from", "")
    result = result_address(job) if job.answer and job.arguments["is_page"] else ""
    if result and not is_download(job) and not wants_fragment(request):
        return redirect(result)
    context = {
        "job": job,
        "result": result,
        "is_download": is_download(job),
        "back": came_from if url_has_allowed_host_and_scheme(came_from, request.get_host()) else "",
    }
    return render(request, "jobs/state.html" if wants_fragment(request) else "jobs/job.html", context)
