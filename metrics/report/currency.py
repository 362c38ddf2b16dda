"""Amounts of money. A language may count its own currency in larger units, as Korean does in 만 and 억."""

from decimal import Decimal

from ..language import gettext


def _own() -> list[str]:
    # Translators: the ways to write this language's own currency. The first is the default for new work.
    return gettext("$").split()


def usual() -> str:
    return _own()[0]


def written(digits: str, currency: str) -> str:
    """`digits` is the amount as English writes it, already rounded."""
    if currency.upper() not in _own():
        return f"{digits} {currency}" if currency.isalpha() else f"{currency}{digits}"
    amount = Decimal(digits.replace(",", ""))
    # Translators: how that currency is written, with # for the number. Larger units may come first, each as
    # SIZE=FORM and followed by a semicolon. One is used if it leaves a number from 1 up, with two decimals at most.
    *larger, plain = gettext("$#").split(";")
    for size, _, form in (unit.partition("=") for unit in larger):
        if abs(scaled := amount / Decimal(size)) >= 1 and scaled == round(scaled, 2):
            return form.replace("#", f"{scaled.normalize():,f}")
    return plain.replace("#", digits)
