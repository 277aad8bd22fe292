"""Deleting many rows without reading them, as Django would."""

from typing import Any

from django.db.models import CASCADE, SET_NULL, QuerySet

from cards.bulk.staging import run_sql


def delete_rows(rows: QuerySet[Any]) -> None:
    """With what cascades from them. A row that still protects one makes the transaction fail at its end."""
    meta, ids = rows.model._meta, rows.order_by().values("pk")
    for relation in meta.get_fields(include_hidden=True):
        if (action := getattr(relation, "on_delete", None)) in (CASCADE, SET_NULL):
            name = relation.field.name
            pointing = relation.related_model._base_manager.filter(**{f"{name}__in": ids})
            if action is CASCADE:
                delete_rows(pointing)
            else:
                pointing.update(**{name: None})
    selected, parameters = ids.query.sql_with_params()
    run_sql(f'DELETE FROM {meta.db_table} WHERE "{meta.pk.column}" IN ({selected})', parameters)
