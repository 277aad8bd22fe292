from django.apps import AppConfig
from django.db.backends.signals import connection_created

from config.case_blind import register_lookups
from hosting.private_files import make_database_private


class HostingConfig(AppConfig):
    name = "hosting"
    hourly_jobs = {"Housekeeping": "hosting.housekeeping.keep_house"}  # read by `jobs.upkeep`

    def ready(self) -> None:
        register_lookups()
        connection_created.connect(make_database_private)
