"""Errors in the page's own words."""

from metrics.errors import InputError

from ..work.labels import as_control
from . import views


def show(problem: InputError) -> None:
    views.say(problem.worded(as_control), "problem")
