from unittest import mock

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from statsmodels.stats.multitest import multipletests

from core.scoring.inference import correlation, holm, mean_test, welch_test

# Student's sleep data; the expected figures are R's.
DRUG_1 = [0.7, -1.6, -0.2, -1.2, -0.1, 3.4, 3.7, 0.8, 0.0, 2.0]
DRUG_2 = [1.9, 0.8, 1.1, 0.1, -0.1, 4.4, 5.5, 1.6, 4.6, 3.4]


def test_mean_agrees_with_r():
    test = mean_test([*np.subtract(DRUG_1, DRUG_2), np.nan])
    assert (test.n, test.df) == (10, 9)
    assert (test.low, test.high) == pytest.approx((-2.4598858, -0.7001142))
    assert (test.t, test.p, test.effect) == pytest.approx((-4.0621, 0.002833, -1.2846), rel=1e-4)


def test_welch_agrees_with_r():
    test = welch_test(DRUG_1, DRUG_2)
    assert (test.low, test.high) == pytest.approx((-3.3654832, 0.2054832))
    assert (test.t, test.df, test.p, test.effect) == pytest.approx(
        (-1.8608, 17.776, 0.07939, -0.8322), rel=1e-4
    )


def test_unequal_groups_agree_with_scipy():
    test, expected = welch_test(DRUG_1[:4], DRUG_2), stats.ttest_ind(DRUG_1[:4], DRUG_2, equal_var=False)
    assert (test.t, test.df, test.p) == pytest.approx((expected.statistic, expected.df, expected.pvalue))


def test_correlation_agrees_with_scipy():
    found, expected = correlation([*DRUG_1, np.nan], [*DRUG_2, 1]), stats.pearsonr(DRUG_1, DRUG_2)
    assert (found.r, found.p, found.low, found.high) == pytest.approx(
        (*expected, *expected.confidence_interval())
    )
    assert found.n == 10


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("values", [[], [np.nan], [0.3], [0.1, 0.1, 0.1]])
def test_too_little_to_test_gives_nan_quietly(values):
    assert np.isnan([mean_test(values).p, welch_test(values, values).p, correlation(values, values).r]).all()


@given(st.lists(st.floats(0, 1), min_size=1, max_size=12), st.integers(0, 3))
def test_holm_agrees_with_statsmodels_and_passes_over_missing_tests(p, missing):
    adjusted = holm([np.nan] * missing + p)
    assert np.isnan(adjusted[:missing]).all()
    with mock.patch("gc.collect"):  # statsmodels calls it each time, which takes far longer than the test
        assert adjusted[missing:] == pytest.approx(multipletests(p, method="holm")[1])
