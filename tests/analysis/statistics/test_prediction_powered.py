import numpy as np
import pytest

from analysis.statistics.prediction_powered import powered_mean, powered_share, powered_shares
from benchmarks.model_intervals import label_coverage, powered_coverage

PLACE = np.arange(1200)
PEOPLE = (PLACE * 7 % 11) % 5 + 1.0
MODEL = np.minimum(PEOPLE + (PLACE % 3 == 0) + (PLACE % 7 == 0), 5)


# From ppi-python 0.2.3: ppi_mean_pointestimate, and ppi_mean_ci with alpha=0.05.
@pytest.mark.parametrize(
    ("interval", "people", "model", "expected"),
    [
        (powered_mean, PEOPLE, MODEL, (2.8163074571, 2.7086202284, 2.9239946858)),
        (powered_mean, PEOPLE, 6 - MODEL, (2.81, 2.6070750931, 3.0129249069)),
        (powered_mean, PEOPLE, MODEL / 4, (2.812, 2.6522927764, 2.9717072236)),
        (
            powered_share,
            (PEOPLE > 3) * 1.0,
            ((MODEL > 3) | (PLACE % 13 == 0)) * 1.0,
            (0.3618348828, 0.3142283771, 0.4094413886),
        ),
    ],
    ids=["a lenient model", "a contrary one", "a timid one", "a share"],
)
def test_intervals_equal_those_of_ppi_python(interval, people, model, expected):
    assert interval(people[:200], model[:200], model[200:]) == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize("share", [None, 0.3])
def test_the_interval_holds_the_truth_where_a_biased_models_own_never_does(share):
    ours, plain = powered_coverage(np.random.default_rng(0), 1000, sampled=200, share=share)
    assert 0.92 <= ours <= 0.97
    assert plain < 0.01


def test_a_label_that_the_sample_lacks_is_not_called_impossible():
    share, low, high = powered_share(np.zeros(100), np.zeros(100), np.zeros(1000))
    assert (share, low, high) == pytest.approx((0, 0, 0.037), abs=0.001)


def test_a_model_that_always_says_the_same_leaves_the_samples_own_interval():
    mean, low, _ = powered_mean(PEOPLE[:200], np.full(200, 3.0), np.full(50, 3.0))
    assert (mean, mean - low) == pytest.approx((2.81, 1.96 * PEOPLE[:200].std() / 200**0.5), abs=1e-4)


def labelled(shares, sampled):
    random, one_of = np.random.default_rng(0), np.eye(len(shares))
    people = random.choice(len(shares), 1000, p=shares)
    model = one_of[np.where(random.random(1000) < 0.3, random.integers(len(shares), size=1000), people)]
    return one_of[people[:sampled]], model[:sampled], model[sampled:]


@pytest.mark.parametrize(
    "shares", [(0.4, 0.3, 0.3), (0.5, 0.45, 0.05), (0.5, 0.5, 0), (0.8, 0.07, 0.07, 0.06), (0.96, 0.02, 0.02)]
)
def test_shares_of_labels_add_up_to_one_however_rare_some_are(shares):
    share, low, high = powered_shares(*labelled(shares, 80)).T
    assert share.sum() == pytest.approx(1)
    assert ((low <= share) & (share <= high)).all()


@pytest.mark.parametrize("shares", [(0.6, 0.4), (0.97, 0.03)])
def test_each_of_two_labels_gets_what_it_would_by_itself(shares):
    given = labelled(shares, 80)
    alone = [powered_share(*(each[:, label] for each in given)) for label in (0, 1)]
    assert powered_shares(*given) == pytest.approx(np.array(alone))


def test_a_rare_label_does_not_cost_the_others_the_models_help():
    people, model, rest = labelled((0.5, 0.48, 0.02), 200)
    _, low, high = powered_shares(people, model, rest)[0]
    assert high - low < 0.85 * 2 * 1.96 * people[:, 0].std() / 200**0.5


def test_each_labels_interval_holds_the_truth():
    held = label_coverage(np.random.default_rng(0), 300, sampled=100, shares=(0.5, 0.43, 0.07))
    assert held.min() > 0.91
