"""Taking the reading that clearly wins, or asking."""

from dataclasses import dataclass

from ...errors import InputError, Option, Question
from ...language import N_, Message, listed
from ...settings import Reading
from ..tables.table import Table
from ..vocabulary import ACTUAL_MARK, PREDICTED_MARK, has, stem, words
from . import fits, names
from .names import FAINT, LIKELY, SURE
from .profiles import MOST_CODES
from .proposals import CONFIRMED, Proposal, Proposals

_WHICH = {"actual": N_("Which column holds the actual values?"), "predicted": N_("Which column holds the predictions?")}
_CHANCE = N_(
    '"{prediction}" does no better than chance on "{actual}", while "{other}" would fit well. Which one is meant?'
)


@dataclass(frozen=True)
class Roles:
    actuals: dict[str, str]
    """The column of actual values for each column of predictions, the lead first."""
    free: list[str]
    """The columns that may hold the score of a class."""
    labels: dict[str, str | None]
    """Columns that may be the labels of a chosen score, each with that score if its values show it."""


def choose(table: Table, reading: Reading, second_file: list[str] | None) -> Roles:
    actuals, predictions = _chosen_actuals(table, reading), _chosen_predictions(table, reading)
    if both := set(actuals) & set(predictions):
        template = N_('"{column}" cannot be both the actual value and the prediction. Choose another column.')
        raise InputError("same_column", template, column=both.pop())
    found = Proposals(table, actuals, predictions, second_file)
    if outputs := _outputs(found, actuals, predictions, reading):
        return Roles(outputs, [], {})
    actual = actuals[0] if actuals and predictions else _winner(found, is_open=(not actuals, not predictions)).actual
    if not predictions:
        predictions = _models([proposal for proposal in found.ranked if proposal.actual == actual], found)
    free = predictions if reading.predicted else [n for n in table.columns if not found.is_of_another(actual, n)]
    labels: dict[str, str | None] = dict.fromkeys(
        name for name in found.columns if found.may_be_label(actual, name) and name not in predictions
    )
    labels |= {label: score for label, score in found.cuts.items() if found.is_label_of(actual, label)}
    return Roles(dict.fromkeys(predictions, actual), free, labels)


def _chosen_actuals(table: Table, reading: Reading) -> list[str]:
    marked = (name + ACTUAL_MARK if name + ACTUAL_MARK in table.columns else name for name in reading.actual)
    return list(dict.fromkeys(table.find(name, "actual", many=True) for name in marked))


def _chosen_predictions(table: Table, reading: Reading) -> list[str]:
    """The name of a column of lists stands for all its parts."""
    found = []
    for name in reading.predicted:
        parts = [column for column in table.columns if column.startswith(f"{name}[") or column == name + PREDICTED_MARK]
        found += parts if parts and name not in table.columns else [table.find(name, "predicted", many=True)]
    return list(dict.fromkeys(found))


def _outputs(found: Proposals, actuals: list[str], predictions: list[str], reading: Reading) -> dict[str, str]:
    """Several amounts, each with its own prediction."""
    if len(actuals) == 1:
        return {}
    if reading.task not in (None, "regression"):
        if actuals:
            raise _question(found, "actual", actuals, N_("Classification takes one column of actual values."))
        return {}
    pairs: dict[str, str] = {}
    for proposal in found.ranked:
        sides = [found.profiles[name] for name in (proposal.actual, proposal.columns[0])]
        are_amounts = not sides[0].has_two_values and any(s.has_fractions or len(s.keys) > MOST_CODES for s in sides)
        is_pair = proposal.pairing == LIKELY and proposal.names_prediction and proposal.columns[0] not in pairs.values()
        # A broken output, such as a constant or a blank one, must not drop out of the verdict.
        is_meant = proposal.fit.is_alike or proposal.as_actual or names.says_predicted(proposal.columns[0])
        could_be_amounts = proposal.fit.form == "amounts" or not found.table.probe(proposal.columns[0])
        if is_pair and (actuals or (are_amounts and could_be_amounts and is_meant)):
            pairs.setdefault(proposal.actual, proposal.columns[0])
    if pairs and not actuals:
        pairs = _with_lifeless_actuals(found, pairs)
    if len(pairs) == len(actuals) or (not actuals and len(pairs) > 1):
        return {pairs[name]: name for name in actuals or found.profiles if name in pairs}
    if actuals and len(predictions) != len(actuals):
        raise InputError(
            "unpaired_outputs",
            "With several columns in {actual}, give one in {predicted} for each, in the same order.",
            actual=Option("actual"),
            predicted=Option("predicted"),
        )
    return dict(zip(predictions, actuals, strict=True)) if actuals else {}


def _with_lifeless_actuals(found: Proposals, pairs: dict[str, str]) -> dict[str, str]:
    """Nor may an output whose actual values are blank or all the same, which no fit could speak for."""
    amounts = [
        name
        for name in found.predictions
        if names.says_predicted(name) and found.profiles[name].has_fractions and not found.profiles[name].holds_chances
    ]
    return {
        actual: name
        for name in amounts
        if name not in pairs.values() and stem(name) not in map(stem, pairs)
        for actual in found.profiles
        if actual != name and names.pairing(actual, name) == LIKELY and len(set(found.table.probe(actual))) < 2
    } | pairs


def _winner(found: Proposals, is_open: tuple[bool, bool]) -> Proposal:
    """`is_open` says whether the actual values, and the predictions, are still to be chosen."""
    named = [name for name in found.actuals if names.as_actual(name) >= LIKELY]
    if not found.ranked:
        is_known = len(found.actuals) == 1 and (not is_open[0] or names.as_actual(found.actuals[0]) >= LIKELY)
        raise _open_question(found, found.actuals[0] if is_known else named[0] if len(named) == 1 else None)
    best, profiles = found.ranked[0], found.profiles
    close = [other for other in found.ranked if other.points > best.points - CONFIRMED]
    if any(not profiles[other.actual].restates(profiles[best.actual]) for other in close) or not _is_actual(
        best, found
    ):
        lacks_predictions = len(named) == 1 and not any(proposal.names_prediction for proposal in found.ranked)
        raise _open_question(found, named[0] if lacks_predictions else None)
    # Of two spellings of the actual values, the one that the predictions share, or whose positive class is plain.
    twins = [other for other in close if other.columns == best.columns]
    best = max(twins, key=lambda twin: (twin.fit.form == "labels", set(profiles[twin.actual].keys) == {"0", "1"}))
    if not _is_prediction(best, found):
        raise _open_question(found, best.actual)
    _ask_if_another_fits(best, found, is_open)
    return best


def _is_actual(best: Proposal, found: Proposals) -> bool:
    """Many a file has no actual values at all, only the model's inputs and its own labels."""
    own, theirs = found.profiles[best.actual], found.profiles[best.columns[0]]
    if best.as_actual >= SURE:
        return True
    has_label = any(found.may_be_label(best.actual, name) for name in found.columns)
    if best.fit.form == "scores" and not has_label and fits.is_own_label(own, theirs):
        return False
    others = [other for other in found.ranked if other.columns == best.columns and other.actual != best.actual]
    if best.names_actual:  # a sales target is no outcome, if another column is nearer
        is_goal = best.fit.form == "amounts" and words(best.actual) == ("target",)
        return not (is_goal and any(o.fit.goes_with and o.fit.skill > best.fit.skill for o in others))
    if not best.fit.goes_with or any(-other.fit.skill > best.fit.skill for other in others):
        return False
    if best.fit.form == "scores":
        is_meant = fits.is_calibrated(own, theirs) if best.fit.is_alike else has(theirs.name, "score", "logit")
    else:  # "predicted_spend" says what it predicts, and a method's name could be one of two models
        is_of_another = best.fit.form == "amounts" and bool(stem(theirs.name)) and not best.pairing
        is_free = names.is_plain_model(theirs.name) or not names.as_prediction(theirs.name)
        is_meant = best.names_prediction and (is_free or not is_of_another)
    # A model follows its yes/no inputs too, but tools put the outcome beside the prediction.
    order = [n for n in found.columns if n in (best.actual, theirs.name) or not found.is_about_a_prediction(n)]
    is_beside = abs(order.index(best.actual) - order.index(theirs.name)) == 1
    return is_meant and (best.as_actual > 0 or is_beside or not own.has_two_values)


def _is_prediction(best: Proposal, found: Proposals) -> bool:
    if best.names_prediction:
        return True
    own = found.profiles[best.columns[0]]
    others = [o for o in found.ranked if o.actual == best.actual and not found.profiles[o.columns[0]].restates(own)]
    # One of the same kind that does badly may be the real model.
    is_rivalled = any(
        other.points > best.points - CONFIRMED
        or (other.fit.is_alike and other.fit.form == best.fit.form and other.points >= best.points - CONFIRMED)
        for other in others
    )
    is_sole = len([name for name in found.predictions if name != best.actual and name not in found.cuts]) == 1
    if is_rivalled or best.is_of_another or has(own.name, "earlier"):
        return False
    if best.fit.goes_with:
        return best.fit.is_alike or is_sole or best.as_prediction == FAINT
    return is_sole and (best.fit.is_alike or best.as_prediction == FAINT)


def _ask_if_another_fits(best: Proposal, found: Proposals, is_open: tuple[bool, bool]) -> None:
    used = [other for other in found.ranked if other.actual == best.actual and other.names_prediction] or [best]
    own = found.profiles[best.columns[0]]
    may_be_confidence = own.holds_chances and own.numbers is not None and not (own.numbers < 0.5).any()
    if not all(other.fit.is_chance for other in used):
        return
    columns = {name for other in used for name in other.columns}
    for other in (other for other in found.ranked if other.fit.is_good):
        blanks = {"prediction": best.columns[0], "actual": best.actual}
        if may_be_confidence and best.fit.form == "scores" and other.fit.form == "labels":
            return  # that question comes later
        if is_open[1] and other.actual == best.actual and not other.is_of_another:
            offered = [best.columns[0], other.columns[0]]
            raise _question(found, "predicted", offered, _CHANCE, other=other.columns[0], **blanks)
        if is_open[0] and other.columns[0] in columns:
            raise _question(found, "actual", [other.actual, best.actual], _CHANCE, other=other.actual, **blanks)


def _models(proposals: list[Proposal], found: Proposals) -> list[str]:
    """The columns of the models of one column of actual values: by their names, and never by how well they do."""
    named = [p for p in proposals if p.names_prediction] if proposals[0].names_prediction else proposals[:1]
    named = [p for p in named if p.fit.form != "mismatch" or found.profiles[p.columns[0]].holds_chances] or named[:1]
    if all(
        names.names_a_model(p.columns[0]) and p.as_prediction <= LIKELY for p in named
    ):  # no list of methods is whole
        is_like = (p for p in proposals if p.fit.form == named[0].fit.form and p.fit.is_alike and p.fit.goes_with)
        named = list(dict.fromkeys([*named, *(p for p in is_like if not has(p.columns[0], "aside", "earlier"))]))
    named = [proposal for proposal in named if not _is_a_form_of_another(proposal, named, found)]
    order = list(found.profiles)

    def plainness(proposal: Proposal) -> tuple[object, ...]:
        name = proposal.columns[0]
        is_plain = not stem(name) or proposal.pairing == LIKELY
        is_off_scale = proposal.fit.form == "amounts" and not proposal.fit.is_alike
        is_doubtful = names.is_doubtful(name) and proposal.as_prediction <= LIKELY
        return (
            is_doubtful,
            not is_plain,
            has(name, "earlier", "today"),
            is_off_scale,
            -proposal.as_prediction,
            order.index(name),
        )

    columns = [name for proposal in sorted(named, key=plainness) for name in proposal.columns]
    # A column with no telling name is still the score that the predicted labels were cut from.
    scores = [
        found.cuts[name] for name in columns if name in found.cuts and not any(p.fit.form == "scores" for p in named)
    ]
    return list(dict.fromkeys([*scores, *columns]))


def _is_a_form_of_another(proposal: Proposal, named: list[Proposal], found: Proposals) -> bool:
    """A logit beside its probability, or a median beside its forecast, is the same model."""
    name, others = proposal.columns[0], [other.columns[0] for other in named if other is not proposal]
    if any(words(name) == (*words(other), "median") for other in others):
        return True
    own = found.profiles[name]
    chances = (found.profiles[other] for other in others if found.profiles[other].holds_chances)
    return proposal.fit.form == "scores" and not own.holds_chances and any(map(own.rises_with, chances))


def like_columns(table: Table, actual: str, predicted: str) -> int:
    """How many columns could be models just as well as one that was chosen."""
    found = Proposals(table, [actual], [], None)
    form = next((proposal.fit.form for proposal in found.ranked if proposal.columns == (predicted,)), None)
    fitting = (p for p in found.ranked if p.fit.form == form and p.fit.is_good and not p.is_of_another)
    return sum(len(p.columns) == 1 and not has(p.columns[0], "aside", "earlier") for p in fitting)


def _open_question(found: Proposals, actual: str | None) -> InputError:
    """For the predictions if the actual values are known, and else for those."""
    if actual is None:
        if not found.actuals:
            return InputError(
                "no_actuals",
                "The file has predictions but no actual values. Add a column of actual values, name it with "
                "{actual_option}, or give a second file of them with {actuals_option}.",
                actual_option=Option("actual"),
                actuals_option=Option("actuals"),
            )
        rest = sorted(found.actuals, key=lambda name: -names.as_actual(name))
        likeliest = sorted(found.ranked, key=lambda proposal: -proposal.points - CONFIRMED * proposal.fit.goes_with)
        return _question(found, "actual", [*(proposal.actual for proposal in likeliest), *rest], _WHICH["actual"])
    proposed = [proposal.columns[0] for proposal in found.ranked if proposal.actual == actual]
    rest = sorted(found.predictions or found.profiles, key=lambda name: not found.fit(actual, name).goes_with)
    if others := [name for name in (*proposed, *rest) if name != actual]:
        return _question(found, "predicted", others, _WHICH["predicted"])
    template = N_('The file has no column to set against "{actual}". It needs actual values and predicted ones.')
    return InputError("one_column", template, actual=actual)


def _question(found: Proposals, setting: str, columns: list[str], template: str, **blanks: str) -> Question:
    examples = {name: found.table.examples(name) for name in columns}
    choices = listed((f'"{name[:60]}" ({cells})' for name, cells in examples.items()), 8, quoted=False)
    remedy = Message("Choose with {option}: {choices}.", option=Option(setting), choices=choices)
    if setting == "actual":
        remedy = Message(
            "Choose with {option}: {choices}. If it is none of these, add a file of actual values with {actuals}.",
            option=Option(setting),
            choices=choices,
            actuals=Option("actuals"),
        )
    question = Question(f"which_{setting}", template, remedy, {name: {setting: (name,)} for name in examples}, **blanks)
    question.examples = examples
    return question
