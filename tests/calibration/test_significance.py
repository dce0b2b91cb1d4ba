"""The statistics behind calibration, against tables and sums made by hand."""

from fractions import Fraction
from math import comb

import pytest

from benchmarks.calibration import finds_bias, finds_returns
from tool.calibration.call_scores import Week, leaning
from tool.calibration.findings import falls_short
from tool.calibration.forecast_scores import Forecast, tally
from tool.calibration.significance import Estimate, chance_of_at_most, estimate, independent_periods


@pytest.mark.parametrize(
    ("t", "freedom", "chance"), [(12.706, 1, 0.05), (2.228, 10, 0.05), (-3.499, 7, 0.01), (0.677, 120, 0.5)]
)
def test_the_t_tail_is_that_of_the_printed_tables(t, freedom, chance):
    assert Estimate(t, 1, freedom + 1).chance == pytest.approx(chance, rel=2e-3)


@pytest.mark.parametrize(
    ("most", "trials", "p"), [(6, 12, 0.85), (0, 5, 0.5), (150, 300, 0.45), (9, 9, 0.2), (3, 4, 1)]
)
def test_the_binomial_tail_is_the_sum_of_its_terms(most, trials, p):
    terms = (comb(trials, k) * p**k * (1 - p) ** (trials - k) for k in range(most + 1))
    assert chance_of_at_most(most, trials, p) == pytest.approx(sum(terms))


def test_windows_that_overlap_are_worth_fewer():
    assert independent_periods(list(range(12)), 1) == 12
    assert independent_periods([0, 4, 8, 30], 4) == 4
    # Two windows that share three weeks of four: 2² / (1 + 1 + 2 * 3/4).
    assert independent_periods([0, 1], 4) == pytest.approx(4 / 3.5)
    assert independent_periods(list(range(12)), 13) < 1.5


def test_with_no_overlap_it_is_the_usual_standard_error():
    assert estimate({0: 1, 1: 2, 2: 6}, 1) == pytest.approx((3, 7 / 3, 3))


def test_forecasts_that_end_together_are_worth_fewer():
    def misses(weeks):
        return [Forecast(Fraction(9, 10), False, False, week) for week in weeks]

    assert tally(misses([0] * 5)).effective_n == 2.5
    assert (falls_short(misses([0] * 5)), falls_short(misses(range(5)))) == (None, True)


def test_buys_that_paid_are_no_bias_though_they_trail_in_half_the_weeks():
    def weeks(gain):
        returns = [
            {name: gain + week / 1e4 if (name + week) % 2 else -0.02 for name in range(4)}
            for week in range(12)
        ]
        return {week: Week(each, list(each)) for week, each in enumerate(returns)}

    assert (leaning(weeks(0.01)).decide(0.01), leaning(weeks(0.06)).decide(0.01)) == (True, False)


def test_in_twelve_weeks_the_bias_is_nearly_always_found_and_seldom_invented():
    def found(scorer):
        return sum(any(finds_bias(seed, scorer, 6, 12, 12)) for seed in range(300))

    assert found("fair") <= 6
    assert found("biased") >= 285


def test_sticky_scores_over_overlapping_weeks_invent_no_returns():
    assert sum(finds_returns(seed, 8, 52, 0) for seed in range(150)) <= 3
