"""Showing a service's refusal on the form that caused it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from django.forms import BaseForm

from deckwright.core.problems import InputError


@contextmanager
def reporting_to(form: BaseForm, field_for: Callable[[str], str] = str) -> Iterator[None]:
    """Put each problem raised inside beside its form field, or at the top of the form."""
    try:
        yield
    except InputError as error:
        for problem in error.problems:
            name = field_for(problem.field or "")
            if name in form.fields:
                form.add_error(name, problem.detail)
            else:
                # A path says where in a file; a bare field's name means nothing on a page that lacks it.
                form.add_error(None, str(problem) if "." in (problem.field or "") else problem.detail)
