import numpy as np
import pandas as pd
import pytest
from modelready import metrics

from tests import support

ROWS = 2000


def shared(groups, share=0.6, seed=0):
    """Each row's group, and a regression whose errors are partly common to the group."""
    random = np.random.default_rng(seed)
    codes, frame = random.integers(0, groups, ROWS), support.regression(ROWS, seed=seed)
    errors = share**0.5 * random.normal(size=groups)[codes] + (1 - share) ** 0.5 * random.normal(size=ROWS)
    return codes, frame.assign(predicted=frame["actual"] + 100 * errors)


def widened_by(frame, **options):
    found = metrics.evaluate(frame, **options).to_dict()["dependence"]
    return found and found["column"]


def days(codes):
    return np.datetime64("2026-01-01") + codes


@pytest.mark.parametrize(
    ("name", "groups", "spell"),
    [
        ("xq", 40, lambda codes: [f"K{code}" for code in codes]),
        ("xq", 5, lambda codes: [f"K{code}" for code in codes]),
        ("xq", 6, lambda codes: codes + 101),
        ("xq", 9, lambda codes: [f"Town{'abcdefghi'[code]}" for code in codes]),
        ("xq", 200, lambda codes: 1000 + 7 * codes),
        ("xq", 60, lambda codes: codes + 0.25),
        ("region", 15, lambda codes: [f"R{code}" for code in codes]),
        ("region", 6, lambda codes: [f"Town{'abcdef'[code]}" for code in codes]),
        ("country_id", 6, lambda codes: codes),
        ("category", 12, lambda codes: [f"Sort{'abcdefghijkl'[code]}" for code in codes]),
        ("week", 6, lambda codes: codes + 1),
        ("xq", 6, lambda codes: [f"2026-W{code + 1:02}" for code in codes]),
        ("xq", 6, lambda codes: 20260101 + codes),
        ("date", 4, days),
        ("date", 30, lambda codes: np.append(np.datetime64("1900-01-01"), days(codes[1:]))),
        ("user_id", 5, lambda codes: codes),
        ("rowIndex", 400, lambda codes: codes),
        ("file", 300, lambda codes: [f"leaf_{code}_{at}.jpg" for at, code in enumerate(codes)]),
    ],
)
def test_shared_errors_are_found_from_the_values(name, groups, spell):
    codes, frame = shared(groups)
    assert widened_by(frame.assign(**{name: spell(codes)})) == name


def test_a_date_of_the_account_does_not_stand_in_for_time():
    codes, frame = shared(30)
    frame = frame.assign(open_date=days(-np.random.default_rng(1).integers(1, 3000, ROWS)), scored_date=days(codes))
    found = metrics.evaluate(frame).to_dict()
    assert (found["dependence"]["column"], found["trend"]["column"]) == ("scored_date", "scored_date")


def test_fixed_groups_measures_and_restated_results_widen_nothing():
    codes, frame = shared(4)
    age = np.random.default_rng(1).integers(18, 90, ROWS)
    errors = (frame["predicted"] - frame["actual"]) * age / 50
    frame = frame.assign(
        predicted=frame["actual"] + errors, age=age, channel_id=codes, xq=np.array(list("ABCD"))[codes]
    )
    assert widened_by(frame.assign(abs_error=errors.abs().round(-1), decile=pd.qcut(errors, 10, labels=False))) is None
    codes, frame = shared(12)
    jobs = ["clerk", "nurse", "judge", "pilot", "baker", "miner", "actor", "tutor", "guard", "coach", "diver", "smith"]
    uneven = frame.assign(job=np.array(jobs)[codes], **dict.fromkeys("abcde", 1))[np.arange(ROWS) % 12 <= codes]
    assert widened_by(uneven) == "job"
    codes, frame = shared(6)
    compass = np.array(["North", "North-East", "South", "SouthWest", "West", "Central"])
    assert widened_by(frame.assign(region=compass[codes], plan=np.array(jobs)[codes])) is None
    assert widened_by(frame.assign(xq=12 * (codes + 1))) is None
    assert widened_by(frame.assign(**{f"pixel_{at}": codes for at in range(9)})) is None


def harder_for_some(values, **others):
    """Independent rows. The model leans no way, and its errors are larger for some values."""
    random, codes = np.random.default_rng(3), np.unique(values, return_inverse=True)[1]
    errors = 50 * random.lognormal(0, 0.6, codes.max() + 1)[codes] * random.normal(size=ROWS)
    frame = support.regression(ROWS)
    return frame.assign(predicted=frame["actual"] + errors, **others)


@pytest.mark.parametrize(
    ("name", "draw"),
    [
        ("xq", lambda random: random.poisson(3, ROWS)),
        ("hour", lambda random: random.integers(0, 24, ROWS)),
        ("customer_calls", lambda random: random.poisson(3, ROWS)),
        ("xq", lambda random: (random.random(ROWS) < 0.6) * random.integers(1, 9000, ROWS)),
        ("xq", lambda random: np.round(random.normal(1500, 400, ROWS) / (s := random.choice([1, 250], ROWS))) * s),
    ],
)
def test_counts_and_heaped_amounts_are_no_groups(name, draw):
    values = draw(np.random.default_rng(0))
    assert widened_by(harder_for_some(values, **{name: values})) is None


def test_among_many_inputs_unequal_errors_count_for_places_and_codes_only():
    random = np.random.default_rng(0)
    codes = random.choice(12, ROWS, p=random.permutation(np.arange(1, 13)) / 78)
    names, inputs = np.array([f"Sort{letter}" for letter in "abcdefghijkl"])[codes], dict.fromkeys("abcde", 1)
    assert widened_by(harder_for_some(codes, job=names, **inputs)) is None
    assert widened_by(harder_for_some(codes, district=names, **inputs)) == "district"
    codes = random.choice(80, ROWS, p=random.dirichlet(np.ones(80)))
    assert widened_by(harder_for_some(codes, xq=codes + 1, **inputs)) == "xq"


@pytest.mark.parametrize(("groups", "spelling"), [(6, "{}"), (25, "Town {}a"), (25, "{}")])
def test_groups_seldom_pass_for_a_smooth_measure(groups, spelling):
    random, found = np.random.default_rng(0), 0
    for _ in range(20):
        codes, frame = random.choice(groups, ROWS, p=random.dirichlet(np.full(groups, 3))), support.regression(ROWS)
        errors = 50 * random.lognormal(0, 0.4, groups)[codes] * random.normal(size=ROWS)
        frame = frame.assign(predicted=frame["actual"] + errors, xq=[spelling.format(code + 1) for code in codes])
        found += widened_by(frame) == "xq"
    assert found >= 19


def test_codes_in_order_of_size_are_found_where_the_model_leans():
    random = np.random.default_rng(0)
    codes, frame = np.minimum(random.geometric(0.15, ROWS), 40), support.regression(ROWS)
    errors = 100 * (random.normal(size=41)[codes] + random.normal(size=ROWS))
    assert widened_by(frame.assign(predicted=frame["actual"] + errors, xq=codes)) == "xq"


def test_a_group_is_found_behind_many_other_columns():
    codes, frame = shared(30)
    random = np.random.default_rng(7)
    others = {f"f{a}{b}": random.integers(0, 30, ROWS) for a in "abcdefg" for b in "abcdefg"}
    assert widened_by(frame.assign(**others, xq=[f"S{code}" for code in codes])) == "xq"


def test_repeated_cases_without_an_id_or_a_graded_prediction():
    once, random = support.regression(300), np.random.default_rng(1)
    resampled = pd.concat([once.assign(predicted=once["predicted"] + random.normal(0, 40, 300)) for _ in range(5)])
    labels = support.binary(300).round().assign(**{name: random.integers(0, 4, 300) for name in "abcdef"})
    for frame in (resampled, pd.concat([labels] * 5)):
        assert metrics.evaluate(frame).to_dict()["independent_rows"] < 400


def test_only_the_metrics_that_a_group_moves_are_widened():
    random = np.random.default_rng(0)
    store = random.integers(0, 30, 6000)
    actual = random.random(6000) < random.uniform(0.05, 0.6, 30)[store]
    frame = pd.DataFrame({"actual": actual, "score": 1 / (1 + np.exp(1 - 2 * actual + random.normal(size=6000)))})
    plain, linked = (metrics.evaluate(data).metrics for data in (frame, frame.assign(store=store)))
    assert linked["recall"] == plain["recall"]
    assert linked["precision"].low < plain["precision"].low - 0.02


@pytest.mark.parametrize("make", [support.binary, support.regression, support.multiclass])
def test_copies_are_no_evidence(make):
    once = make(400)
    assert metrics.evaluate(once).to_dict()["independent_rows"] == 400
    found = metrics.evaluate(pd.concat([once] * 5).sample(frac=1, random_state=0)).to_dict()
    assert 300 <= found["independent_rows"] <= 420 and "copied_rows" in found["caution_codes"]


def test_rounded_scores_are_no_copies():
    assert [widened_by(support.binary(20_000, seed=seed).round(2 + seed % 2)) for seed in range(6)] == [None] * 6


def test_the_analyst_can_overrule_it_and_the_report_says_so():
    codes, frame = shared(40)
    for name in ("shop", "all"):
        result = metrics.evaluate(frame.assign(shop=codes), independent=name)
        assert result.metrics == metrics.evaluate(frame).metrics
        assert "has declared" in result.report.panel.cautions[-1]


def test_more_rows_must_come_from_new_groups():
    codes, frame = shared(60)
    target = f"mae<={metrics.evaluate(frame).metrics['mae'].value * 1.05}"
    reason = metrics.evaluate(frame.assign(shop=codes), targets=[target]).to_dict()["verdict"]["reason"]
    assert "with new values of “shop”" in reason


def test_a_heavy_tail_widens_the_side_that_it_is_on():
    errors = np.random.default_rng(0).pareto(1.5, 1000)
    heavy = metrics.measure(np.zeros(1000) + 0.5, errors + 0.5)["mae"]
    assert heavy.high - heavy.value > 5 * errors.std() / 1000**0.5 > heavy.value - heavy.low


def test_the_luckiest_of_many_models_needs_more_than_a_bare_pass():
    frame = support.regression(1000).rename(columns={"predicted": "pred_a"})
    target = [f"mae<={metrics.evaluate(frame).metrics['mae'].high * 1.001}"]
    assert metrics.evaluate(frame, targets=target).verdict == "ready"
    many = frame.assign(**{f"pred_{name}": frame["pred_a"] + 50 for name in "bcdefg"})
    long = pd.concat([frame.assign(model=name) for name in "abcdefg"])
    unnamed = many.set_axis(["actual", *(f"x{name}" for name in "abcdefg")], axis=1)
    for data, options in (
        (many, {}),
        (unnamed, {"predicted": "xa"}),
        (many, {"predicted": "pred_a"}),
        (long, {"where": "model=a"}),
    ):
        [check] = metrics.evaluate(data, targets=target, **options).to_dict()["verdict"]["targets"]
        assert check["cause"] == "chosen"


def test_faint_dependence_in_thirty_stores_is_mostly_allowed_for():
    """Their accuracy differs by a few points, which doubles its variance."""
    random, widened = np.random.default_rng(5), 0
    for _ in range(30):
        store, actual = random.integers(30, size=3000), random.integers(2, size=3000)
        is_right = random.random(3000) < random.normal(0.75, 0.043, 30)[store]
        frame = pd.DataFrame({"actual": actual, "predicted": np.where(is_right, actual, 1 - actual), "store": store})
        found = metrics.evaluate(frame).evaluation
        widened += found.metrics["accuracy"].dependence(found.sample, found.conditions).inflation > 1
    assert widened >= 21


def test_a_few_large_items_do_not_make_a_range_in_time_absurd():
    random = np.random.default_rng(0)
    month, city = np.divmod(np.arange(48 * 40), 40)
    size = np.exp(np.linspace(0, 2.4, 40) ** 2)[city]
    errors = size * (random.normal(0, 0.05, 48)[month] + random.normal(0, 0.05, len(city)))
    frame = pd.DataFrame({"date": np.datetime64("2020-01") + month, "actual": size, "predicted": size + errors})
    found, by_month = metrics.evaluate(frame).metrics["mean_error"], errors.reshape(48, 40).mean(axis=1)
    assert 1 < (found.high - found.low) / (2 * 1.96 * by_month.std() / 48**0.5) < 4


@pytest.mark.parametrize("form", ["{}", "C{}", "고객-{:020}", "{}-and-a-long-ending-that-all-share"])
def test_ids_that_repeat_far_apart_in_a_large_file_are_found(form):
    def widened(ids):
        frame = support.regression(60_000).iloc[np.tile(np.arange(60_000), 2)]
        frame["predicted"] += np.random.default_rng(0).normal(size=120_000)
        return metrics.evaluate(frame.assign(customer_id=[form.format(at) for at in ids])).to_dict()["dependence"]

    order = np.random.default_rng(1).permutation(120_000)
    assert widened(np.tile(order[:60_000], 2))["column"] == "customer_id" and widened(order) is None


def test_copies_count_in_a_comparison_whichever_model_shows_them():
    frame = support.binary(300).rename(columns={"score": "fine"})
    frame["coarse"] = (frame["fine"] + np.random.default_rng(1).normal(0, 0.1, 300)).clip(0, 1).round(1)
    first, second = (
        metrics.evaluate(frame.iloc[np.tile(np.arange(300), 5)], predicted=names).to_dict()["comparisons"][0]["p"]
        for names in (["fine", "coarse"], ["coarse", "fine"])
    )
    assert first == pytest.approx(second)


def test_a_caution_names_the_one_metric_that_it_is_about():
    """A trend in the actual values leaves R² and MAPE unsure, and the independent errors as sure as they were."""
    day, frame = np.arange(ROWS) // 40, support.regression(ROWS)
    frame = frame.assign(date=days(day), actual=frame["actual"] + 900 * day, predicted=frame["predicted"] + 900 * day)
    assert "some other figures are surer" in " ".join(metrics.evaluate(frame, metric="mae").to_dict()["cautions"])
