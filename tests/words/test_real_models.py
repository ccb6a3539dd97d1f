"""The real vectors, against figures measured with other programs."""

import json

import numpy as np
import pandas as pd
import pytest

from core.reports.words import pair_headline
from core.words import Choices, load_model, predict_pairs
from core.words.calibration import calibrations
from core.words.loading import load_norms, load_vectors
from core.words.neighbours import nearest_words
from core.words.pairs import one_pair


def r2_with_d(model, aiid, method, with_labels):
    """R² with the AIID means, once the shipped conversion is seen to be the line that these means give."""
    prediction = predict_pairs(model, aiid, Choices(method, with_labels=with_labels))
    table, line = prediction.table, prediction.line
    slope = np.linalg.lstsq(table[["difference"]], table["D_mean"])[0][0]
    r2 = table["prediction"].corr(table["D_mean"]) ** 2
    assert (line.slope, line.r2) == pytest.approx((slope, r2), rel=2e-3)
    assert 0.9 <= table["D_mean"].between(table["low"], table["high"]).mean() < 1
    return r2


@pytest.fixture
def aiid(shared):
    return pd.read_csv(shared / "words" / "aiid_95_iats.csv")


def test_spacy_and_warriner_beat_the_paper(install, shared, aiid):
    install("spacy")
    model = load_model(norms=shared / "words" / "BRM-emot-submit.csv")
    assert model.scorer(Choices()).fit.cross_validated_r2 >= 0.72
    assert r2_with_d(model, aiid, None, True) >= 0.43
    assert model.scorer(Choices("ridge")).fit.cross_validated_r2 == pytest.approx(0.65, abs=0.02)
    assert [r2_with_d(model, aiid, "ridge", labels) for labels in (False, True)] == pytest.approx(
        [0.31, 0.39], abs=0.02
    )
    assert predict_pairs(model, aiid, Choices("ridge", "arousal")).line is None
    assert {"soda", "cocaine"} <= set(nearest_words(model, ["coke"], "valence")["nearest"][0].split())


def test_minilm_and_warriner_by_ridge(install, shared, aiid):
    install("minilm")
    model = load_model("minilm", shared / "words" / "BRM-emot-submit.csv")
    assert model.scorer(Choices("ridge")).fit.cross_validated_r2 == pytest.approx(0.52, abs=0.02)
    assert [r2_with_d(model, aiid, "ridge", labels) for labels in (False, True)] == pytest.approx(
        [0.22, 0.28], abs=0.02
    )


@pytest.mark.parametrize(("vectors", "expected"), [("spacy", [0.22, 0.29]), ("minilm", [0.23, 0.27])])
def test_vader_by_ridge(install, aiid, vectors, expected):
    install(vectors)
    model = load_model(vectors, "vader")
    assert [r2_with_d(model, aiid, "ridge", labels) for labels in (False, True)] == pytest.approx(
        expected, abs=0.02
    )


def test_caliskans_first_two_effect_sizes(install, shared):
    install("spacy")
    model = load_model()
    for test, expected in zip(
        json.loads((shared / "words" / "caliskan_weat.json").read_bytes()), (1.52, 1.53), strict=False
    ):
        y, x, good, bad = (
            tuple(test[f"{order}_{role}"]["words"])
            for role in ("target", "attribute")
            for order in ("first", "second")
        )
        row = predict_pairs(model, one_pair("x", "y", x, y), Choices("weat", good=good, bad=bad)).table.iloc[
            0
        ]
        assert row["effect_size"] == pytest.approx(expected, abs=0.005)
        assert row["p_one_sided"] < 0.001


def test_minilm_takes_any_phrase_and_predicts_a_d(install):
    install("minilm")
    model = load_model()
    insects, flowers = ("Insects", ["a stinging wasp", "🪳"]), ("Flowers", ["roses in bloom 🌹"])
    forth, back = (
        predict_pairs(model, one_pair(x[0], y[0], x[1], y[1]), Choices())
        for x, y in ((insects, flowers), (flowers, insects))
    )
    row, swapped = forth.table.iloc[0], back.table.iloc[0]
    assert row["unit"] == "D"
    assert row["low"] < row["prediction"] < row["high"]
    assert swapped[["prediction", "low", "high"]].tolist() == pytest.approx(
        (-row[["prediction", "high", "low"]]).tolist(), abs=1e-5
    )
    assert set(forth.unknown) == {"🪳", "🌹"}
    assert all(
        pair_headline(each)[0].startswith("The words favour Flowers over Insects") for each in (forth, back)
    )


def test_a_minilm_vector_does_not_depend_on_its_company(install):
    install("minilm")
    vectors = load_vectors("minilm")
    together = vectors.embed(["a much longer phrase than the next", "rose", "tulip"]).matrix
    np.testing.assert_allclose(vectors.embed(["rose"]).matrix[0], together[1], atol=1e-6)


def test_every_built_in_choice_has_a_conversion_for_the_norms_as_installed():
    assert len({(c.vectors, c.norms, c.method, c.with_labels) for c in calibrations()}) == 2 * 2 * 6 * 2
    assert {c.ratings for c in calibrations() if c.norms == "vader"} == {
        load_norms("vader").fingerprints["valence"]
    }
    assert all(c.line.slope > 0 for c in calibrations())
