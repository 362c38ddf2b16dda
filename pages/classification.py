"""Models that predict a class."""

from .widgets import workbench


def show() -> None:
    workbench.show(
        "classification",
        "Classification",
        "For models that flag or sort cases. Drag the threshold and see what is caught and missed.",
    )
