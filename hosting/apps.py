from django.apps import AppConfig


class HostingConfig(AppConfig):
    name = "hosting"
    hourly_jobs = {"Housekeeping": "hosting.housekeeping.keep_house"}  # read by `jobs.upkeep`
