"""Columns that each hold the score of one class: "p0", ".pred_yes", "prob_setosa" or just "setosa"."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from ..tables import labels, limits
from ..tables.table import Table
from ..vocabulary import VALUES, has, stem, words
from .names import says_predicted


@dataclass(frozen=True)
class ClassColumns:
    prefix: tuple[str, ...]
    columns: dict[str, str]
    """The column of each class."""
    by_position: bool = False
    """The names of the columns and of the classes differ, so they were matched in order."""


def holds_chances(table: Table, name: str) -> bool:
    values = table.some_numbers(name)
    return values is not None and not ((values < 0) | (values > 1)).any()


def find(table: Table, candidates: list[str], classes: Sequence[str], actual: str) -> list[ClassColumns]:
    """Each model's class columns. With two classes one column will do; with more, all are needed."""
    spellings = _spellings(classes, actual, candidates)
    groups: dict[tuple[str, ...], dict[str, str]] = {}
    for name in candidates:
        parts = words(name)
        is_a_truth = has(name, "actual") and not says_predicted(name) and len(parts) > 1
        if name == actual or parts[:2] == ("raw", "prediction") or is_a_truth or _is_numbered_alike(name, actual):
            continue
        # Every run of words may be the class: the longest first, then the last.
        spans = ((end - size, end) for size in range(len(parts), 0, -1) for end in range(len(parts), size - 1, -1))
        splits = [
            (parts[a:b], parts[:a] + parts[b:])
            for a, b in spans
            if parts[a:b] in spellings and not _counts_models(parts, a)
        ]
        exact = [label for label in classes if name == label or name.endswith((f"_{label}", f" {label}"))]
        for own, rest in splits:
            if _is_score_prefix(rest) and table.is_numeric(name):
                label = next((found for found in exact if words(found) == own), spellings[own])  # "A" and "A+"
                groups.setdefault(rest, {}).setdefault(label, name)
                break
    found = []
    for prefix, columns in groups.items():
        is_complete = len(columns) == len(classes) > 1
        is_named = has(" ".join(prefix), "predicted", "probability", "score")
        is_enough = is_complete or (len(classes) <= 2 and (is_named or has_fractions(table, columns.values())))
        if is_enough and _are_scores(table, columns, is_named) and not _are_rivals(table, list(columns.values())):
            found.append(ClassColumns(prefix, columns | _unseen_classes(table, candidates, prefix, columns)))
    complete = [group for group in found if len(group.columns) >= len(classes)]
    return found if complete else _by_position(table, [n for n in candidates if n != actual], classes) or found


def _is_numbered_alike(name: str, actual: str) -> bool:
    """The 0 of "a0_prob" is no class beside "a0_true"."""
    return stem(name) == stem(actual) and any(word.isdecimal() for word in stem(name))


def _counts_models(parts: tuple[str, ...], at: int) -> bool:
    return at > 0 and parts[at].isdecimal() and has(parts[at - 1], "numbered")


def _spellings(classes: Sequence[str], actual: str, candidates: list[str]) -> dict[tuple[str, ...], str]:
    found: dict[tuple[str, ...], str] = {}
    if len(classes) == 2 and (positive := labels.conventional_positive(list(classes))):
        negative = next(name for name in classes if name != positive)
        found = {(word,): positive for word in ("1", "yes", "true", "positive", "pos")}
        found |= {(word,): negative for word in ("0", "no", "false", "negative", "neg")}
        negated = {(word, *stem(actual)) for word in VALUES["negation"]} & {stem(name) for name in candidates}
        if stem(actual) and negated:  # "churn_prob" beside "no_churn_prob"
            found |= {stem(actual): positive} | dict.fromkeys(negated, negative)
    for name in classes:
        found[words(name.split(":")[-1])] = found[("x", *words(name))] = name  # Weka's "2:yes", R's "X1"
    found |= {words(name): name for name in classes}
    found.pop((), None)
    return found


def _is_score_prefix(rest: tuple[str, ...]) -> bool:
    text = " ".join(rest)
    is_score = has(text, "predicted", "probability", "score") and rest != ("model",)
    return rest in ((), ("class",)) or (is_score and not has(text, "actual", "aside"))


def has_fractions(table: Table, columns: Iterable[str]) -> bool:
    return any(not labels.tidy(cell).lstrip("-").isdecimal() for name in columns for cell in table.probe(name)[:50])


def _are_scores(table: Table, columns: dict[str, str], is_named: bool) -> bool:
    """Not labels of several models ("pred_1", "pred_2"), nor one-hot copies of the actual value."""
    names = list(columns.values())
    if is_named and all(has(name, "probability") or "p" in words(name) for name in names):
        return True
    if not has_fractions(table, columns.values()):
        return False
    # "pred_1" to "pred_3" may be three models' guesses at a rating, but those would not stay between 0 and 1.
    is_raw = is_named and (has(names[0], "score") or "[" in names[0])
    return is_raw or all(holds_chances(table, name) for name in names[:5])


def _are_rivals(table: Table, names: list[str]) -> bool:
    """The chances of two classes move against each other, and those of two models together."""
    if len(names) != 2 or has(names[0], "logit") or not all(holds_chances(table, name) for name in names):
        return False
    first, second = (np.nan_to_num(table.excerpt().numbers(name), nan=0.5) for name in names)
    return float((first - first.mean()) @ (second - second.mean())) > 0


def _unseen_classes(
    table: Table, candidates: list[str], prefix: tuple[str, ...], columns: dict[str, str]
) -> dict[str, str]:
    """Classes that the model knows but no row has: with them, each row's probabilities add up to 1."""
    if len(columns) < 2 or not prefix:
        return {}
    size = len(prefix)
    others = [n for n in candidates if n not in columns.values() and words(n)[:size] == prefix and words(n)[size:]]
    others = [name for name in others if table.is_numeric(name) and has_fractions(table, [name])]
    if others and not adds_up(table, list(columns.values()), 0.002) and adds_up(table, [*columns.values(), *others]):
        return {" ".join(words(name)[size:]): name for name in others}
    return {}


def adds_up(table: Table, names: list[str], room: float = 0.021) -> bool:
    head = table.excerpt()
    total = sum(head.numbers(name) for name in names)
    return not (np.abs(total - 1) > room).any()


def _by_position(table: Table, candidates: list[str], classes: Sequence[str]) -> list[ClassColumns]:
    """Coded classes with named columns, or named classes with numbered columns, in scikit-learn's sorted order."""
    families: dict[tuple[str, ...], list[str]] = {}
    for name in candidates:
        is_named = has(name, "predicted", "probability", "score") and words(name)[:2] != ("raw", "prediction")
        if is_named and stem(name) and table.is_numeric(name) and has_fractions(table, [name]):
            families.setdefault(words(name)[: words(name).index(stem(name)[0])], []).append(name)
    found = []
    for prefix, names in families.items():
        if not 2 <= len(names) <= limits.MOST_CLASSES:
            continue
        if not (has(names[0], "logit") or "[" in names[0] or adds_up(table, names, max(0.021, 0.001 * len(names)))):
            continue
        numbered = all(words(name)[-1].isdecimal() for name in names)
        names = sorted(names, key=lambda name: int(words(name)[-1])) if numbered else names
        codes = [[str(code + start) for code in range(len(names))] for start in (0, 1)]
        order = next((code for code in codes if set(classes) <= set(code)), None)
        if order is None and numbered and len(names) == len(classes):
            order = list(classes) if all(labels.order(name)[0] < np.inf for name in classes) else sorted(classes)
        if order:
            if len(names) == 2 and has(names[0], "event") and not has(names[1], "event"):  # "prob_fraud" is class 1
                names = names[::-1]
            found.append(ClassColumns(prefix, dict(zip(order, names, strict=True)), by_position=True))
    return found
