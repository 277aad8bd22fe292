from contextlib import suppress
from typing import Any

import django_tasks_db.admin  # noqa: F401  (so that its page is there to take away)
from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django_tasks_db.models import DBTaskResult

from accounts.models import User
from deckwright.core.problems import Conflict
from jobs.models import Job
from jobs.queue import cancel

admin.site.unregister(DBTaskResult)


@admin.register(Job)
class JobAdmin(admin.ModelAdmin):
    list_display = ("label", "asked_by", "status", "progress", "created_at", "finished_at", "error")
    list_display_links = None
    list_filter = ("status",)
    fields = ("label", "status", "error")
    actions = ("cancel_jobs",)

    @admin.display(description="Asked by", ordering="owner_id")
    def asked_by(self, job: Job) -> str:
        return str(User.objects.filter(pk=job.owner_id or 0).first() or "No account")

    @admin.display(description="Progress")
    def progress(self, job: Job) -> str:
        counted = f": {job.done:,} of {job.total:,}" if job.total else ""
        return "" if job.is_finished else job.stage + counted

    @admin.action(description="Cancel selected jobs", permissions=["cancel"])
    def cancel_jobs(self, request: HttpRequest, jobs: QuerySet[Job]) -> None:
        chosen, cancelled = list(jobs), 0
        for job in chosen:
            with suppress(Conflict):
                cancel(job)
                cancelled += 1
        late = " The others had ended, or begun to save." if cancelled < len(chosen) else ""
        self.message_user(request, f"Cancelled {cancelled} of {len(chosen)}.{late}")

    def has_cancel_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm("jobs.change_job")

    def has_add_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    has_change_permission = has_delete_permission = has_add_permission
