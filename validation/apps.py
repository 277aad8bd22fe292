from django.apps import AppConfig


class ValidationConfig(AppConfig):
    name = "validation"
    write_scope = "cards"
    verbose_name = "Formats and lists"
