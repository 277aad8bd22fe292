from django.apps import AppConfig
from django.db.models.signals import post_migrate

from jobs.database import migrate_own_file


class JobsConfig(AppConfig):
    name = "jobs"

    def ready(self) -> None:
        post_migrate.connect(migrate_own_file, sender=self)
