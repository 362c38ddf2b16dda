"""Models that predict a class."""

from metrics.language import gettext

from .widgets import workbench


def show() -> None:
    workbench.show(
        "classification",
        gettext("Classification"),
        gettext("For models that flag or sort cases. Drag the threshold and see what is caught and missed."),
    )
