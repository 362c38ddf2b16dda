"""What a column's name says of its role, in points that `choice.py` adds to those of its values."""

import re
from collections.abc import Collection, Mapping

from ..tables.table import Table
from ..vocabulary import ACTUAL_MARK, has, is_bookkeeping, is_named, stem, words
from .profiles import Profile

PLAIN, SURE, LIKELY, HINTED, FAINT = 6, 4, 3, 2, 1
_QUANTILE = re.compile(r"(?:^|\b(?:p|q|quantile|percentile) )(0 \d\d?\d?|\d\d?)$")


def as_actual(name: str) -> int:
    if has(name, "earlier") and has(name, "actual", "target"):
        return FAINT
    if words(name) in (("y", "test"), ("test", "y")) or (has(name, "actual") and not stem(name)):
        return PLAIN
    if has(name, "actual") or name.endswith(ACTUAL_MARK):
        return HINTED if has(name, "outcome") else SURE
    if has(name, "target"):
        return FAINT if stem(name) else LIKELY
    return HINTED if has(name, "event") and len(stem(name)) == 1 else 0


def says_predicted(name: str) -> bool:
    """Not so "true_probability" or "prob1_outcome". In "prob_true", true is the class."""
    if name.endswith(ACTUAL_MARK) or words(name)[:2] == ("raw", "prediction"):
        return False
    if words(name) == ("p", "true"):
        return True
    is_of_the_actual = has(" ".join(words(name)[:1]), "actual") or words(name)[-1:] in (("outcome",), ("actual",))
    return has(name, "predicted") or (has(name, "probability") and not is_of_the_actual)


def is_aside(name: str) -> bool:
    """Something about a prediction, such as a bound or an error. The median is the prediction itself."""
    if _is_median(name) or is_named(name, "confidence"):
        return False
    quantile = _QUANTILE.search(" ".join(words(name))) if has(name, "predicted") else None
    return (
        has(name, "aside")
        or (has(name, "heaviness") and not has(name, "predicted"))
        or bool(quantile and quantile[1] in ("5", "10", "25", "75", "90", "95", "99"))
    )


def is_quantile(name: str) -> bool:
    return bool(_QUANTILE.search(" ".join(words(name)))) and len(words(name)) > 1


def _is_median(name: str) -> bool:
    quantile = _QUANTILE.search(" ".join(words(name)))
    return bool(quantile and quantile[1] in ("0 5", "0 50", "50") and words(name) != ("50",))


def as_prediction(name: str) -> int:
    if is_aside(name) or (has(name, "actual") and not says_predicted(name)):
        return 0
    if says_predicted(name):
        return SURE
    if _is_median(name):
        return LIKELY
    if not has(name, "score", "method") or words(name)[:2] == ("raw", "prediction"):
        return 0
    return FAINT if is_doubtful(name) or has(name, "method") or words(name) in (("model",), ("margin",)) else LIKELY


def is_doubtful(name: str) -> bool:
    """A name that an input of the model could have too, such as "risk_score"."""
    return not says_predicted(name) and has(name, "score") and bool(stem(name) or "risk" in words(name))


def names_a_model(name: str) -> bool:
    return has(name, "method") or "model" in words(name)


def is_plain_model(name: str) -> bool:
    """A prediction whose name says which model or quantile it is, and not what it predicts."""
    return _is_median(name) or (says_predicted(name) and (names_a_model(name) or "".join(stem(name)).isdecimal()))


def pairing(actual: str, prediction: str) -> int:
    """For a shared stem, as in "Sales" and "Predicted_Sales", or "churned" and "churn_probability"."""
    own, theirs = stem(actual), stem(prediction)
    if not own or not theirs:  # "score" and "predicted_score"
        is_part = not own and not theirs and set(words(actual)) < set(words(prediction)) and not as_actual(actual)
        return LIKELY if is_part and has(prediction, "predicted") else 0
    is_its_score = has(actual, "score") and not set(words(actual)) < set(words(prediction))  # "a_score" and "a_pred"
    if ("".join(own).isdecimal() or is_its_score) and not as_actual(actual):
        return 0
    if "".join(own) in ("".join(theirs) + ending for ending in ("", "ed", "d", "s")):
        return LIKELY
    return FAINT if set(own) < set(theirs) or (own[-1] == theirs[-1] and not own[-1].isdecimal()) else 0


def is_never_a_role(table: Table, name: str) -> bool:
    counts_rows = words(name) == ("obs",) and table.probe(name)[:6] == list("123456") and len(table.columns) > 2  # SAS
    is_id = table.is_index(name) and not (has(name, "actual", "target") and has(name, "category"))
    is_date = table.is_date(name) and not name.endswith(ACTUAL_MARK)
    return counts_rows or is_bookkeeping(name) or is_date or (is_id and not is_named(name, "predicted_class"))


def by_habit(profiles: Mapping[str, Profile]) -> set[str]:
    """Predictions that only their neighbours give away."""
    plain = {" ".join(words(name)): name for name in profiles}
    if {"truth", "response"} <= set(plain):  # mlr3
        return {plain["response"]}
    is_named = any(as_prediction(name) == SURE for name in profiles)  # Prophet's trend has bounds too
    return (set() if is_named else _bounded(plain)) | _label_of_a_pipeline(profiles, plain)


def _bounded(plain: Mapping[str, str]) -> set[str]:
    """ "AutoETS" beside "AutoETS-lo-90", and "mean" beside quantiles."""
    bounds = (re.fullmatch(r"(.+) (?:lo|hi|lower|upper)(?: \d+)*", text) for text in plain)
    centres: Collection[str] = {match[1] for match in bounds if match}
    if any(map(_is_median, plain.values())):
        centres = {*centres, "mean"}
    return {plain[text] for text in centres if text in plain and not as_actual(plain[text])}


def _label_of_a_pipeline(profiles: Mapping[str, Profile], plain: Mapping[str, str]) -> set[str]:
    """Hugging Face and PyCaret 2 write their prediction as "label", with the confidence in it as "score"."""
    order = list(profiles)
    if len(order) < 3 or "label" not in plain:
        return set()
    label = profiles[plain["label"]]
    if "score" in plain and order.index(plain["score"]) == order.index(label.name) + 1:
        score = profiles[plain["score"]]
        others = [profiles[name] for name in order if name not in (label.name, score.name) and not says_predicted(name)]
        has_actual = any(has(other.name, "actual") or set(other.keys) == set(label.keys) for other in others)
        if has_actual and score.holds_chances and score.numbers is not None:
            return set() if (score.numbers < 1 / max(len(label.keys), 2)).any() else {label.name}
    is_last = order[-1] == "Label" and not any(map(as_prediction, order))
    return {label.name} if is_last and label.has_fractions else set()
