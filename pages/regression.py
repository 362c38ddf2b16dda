"""Models that predict an amount."""

from metrics.language import gettext

from .widgets import workbench


def show() -> None:
    workbench.show(
        "regression",
        gettext("Regression"),
        gettext("For models that predict an amount. Drag the tolerance and see how many are close enough."),
    )
