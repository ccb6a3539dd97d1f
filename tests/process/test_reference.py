"""Real data, through the public functions, against fits made by other programs."""

import pandas as pd
import pytest
from numpy.testing import assert_allclose

import core
from core.errors import InputError
from core.process import support
from core.process.guess import propose
from core.process.labels import name_of, parts

MILK_GOOD = ["practice.iat.Milkgood", "test.iat.Milkgood", "practice.iat.Milkbad", "test.iat.Milkbad"]
CHOCOLATE = "T1=milk,T2=dark,P=good,N=bad"


@pytest.fixture(scope="module")
def gender(shared):
    return core.load(shared / "process/gender_iat_trials.csv", keep_fast=True)


@pytest.fixture(scope="module")
def chocolate(shared):
    return core.load(shared / "chocolate/chocolate.csv", blocks=MILK_GOOD, keep_fast=True)


@pytest.fixture
def expected(shared):
    return lambda name: pd.read_csv(shared / "process" / f"{name}.csv")


@pytest.mark.parametrize(
    ("name", "categories", "estimates", "g_squared"),
    [
        ("gender", None, [0.04039, 0.02502, 0.89151, 0.41636, 0], 42.3158),
        ("chocolate", CHOCOLATE, [0.02712, 0.04113, 0.92891, 0.56715, 0], 28.9777),
    ],
)
def test_quad(request, expected, name, categories, estimates, g_squared):
    fit = core.fit_process(request.getfixturevalue(name), "quad", categories=categories, resamples=100)
    columns = ["block_type", "category", "correct", "errors"]
    counts = expected("mpt_counts").query("dataset == @name")[columns]
    assert fit.details["cells"][columns].to_numpy().tolist() == counts.to_numpy().tolist()
    assert_allclose(fit.estimates.estimate, estimates, atol=1e-5)
    assert fit.details["fit"].G2[0] == pytest.approx(g_squared, abs=1e-4)
    assert list(fit.estimates.flag) == ["", "", "", "", "at a bound"]


def test_process_dissociation(chocolate):
    fit = core.fit_process(chocolate, "pdp", resamples=100)
    assert_allclose(fit.estimates.estimate, [0.897222, 0.664665], atol=1e-6)


def test_alternating_iats_are_refused_real(gender, chocolate):
    for study in (gender, chocolate):
        assert "always alternate" in support(study)["real"].refusal.problem


@pytest.mark.parametrize("method", ["ez", "ml"])
def test_diffusion(gender, expected, method):
    fit = core.fit_process(gender, "diffusion", diffusion_method=method, error_latencies="timed")
    fits, right = fit.details["fits"], expected("diffusion_gender_fits")
    assert_allclose(fits[["n", "errors"]], right[["n", "errors"]])
    assert_allclose(
        fits[["v", "a", "t0"]], right[[f"{method}_{name}" for name in ("v", "a", "t0")]], atol=1e-5
    )
    if method == "ml":
        assert_allclose(fits.loglik, right.loglik, atol=1e-6)
        assert list(fits["flags"].str.contains("at a bound")) == list(right.ml_a == 8)
    else:
        assert list(fits["flags"].str.contains("negative")) == list(right.ez_t0 < 0)
    compatible, incompatible = (right[side::2].reset_index() for side in (0, 1))
    for name, sign in (("v", -1), ("a", 1), ("t0", 1)):
        difference = incompatible[f"{method}_{name}"] - compatible[f"{method}_{name}"]
        assert_allclose(fit.people[f"IAT_{name}"], sign * difference, atol=2e-5)


def test_dam(gender, expected):
    people, right = (
        core.fit_process(gender, "dam", error_latencies="timed").people,
        expected("dam_gender_fits"),
    )
    assert_allclose(people.n, right.n)
    assert (people.loglik - right.loglik).between(-6e-5, 1e-3).all()  # the reference has four decimals
    assert_allclose(people.K_effect, right.K_incompatible - right.K_compatible, atol=0.02)
    assert_allclose(people.T1_association, right.T1_with - right.T1_against, atol=0.02)


def test_many_facet_rasch(gender, expected):
    fit = core.fit_process(gender, "mfrm")
    right = expected("mfrm_gender_fit").set_index(["facet", "level"])
    assert_allclose(
        fit.estimates.set_index(["facet", "level"]).loc[right.index, right.columns], right, atol=1e-6
    )
    right = (
        expected("mfrm_gender_stimulus_by_condition")
        .set_index("stimulus")
        .rename(columns={"se": "contrast_se"})
    )
    assert_allclose(
        fit.details["stimuli"].set_index("stimulus").loc[right.index, right.columns], right, atol=1e-6
    )
    assert list(fit.details["cuts"].latency_ms) == [583, 781]
    assert fit.details["fit"].iloc[0].tolist() == [7021, pytest.approx(-6601.101, abs=1e-3), True]


def test_labels_that_name_a_side_are_proposed_and_checked(chocolate):
    proposal = propose(chocolate, chocolate.measure())
    assert [name_of(labels) for labels in parts(proposal)] == ["milk", "dark", "good", "bad"]
    with pytest.raises(InputError, match="dark and good are on different keys"):
        core.fit_process(chocolate, "quad", categories="T1=dark,T2=milk,P=good,N=bad")


def test_subcategories_are_proposed_together(shared):
    study = core.load(shared / "race/raceAPP.csv")
    proposal = propose(study, study.measure())
    assert [name_of(labels) for labels in parts(proposal)] == [
        "Bianco",
        "Nero",
        "Positivo",
        "Negativo",
    ]
