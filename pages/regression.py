"""Models that predict an amount."""

from .widgets import workbench


def show() -> None:
    workbench.show(
        "regression",
        "Regression",
        "For models that predict an amount. Drag the tolerance and see how many are close enough.",
    )
