from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import core
from core.scoring import ALGORITHMS, MeasureScorer
from core.scoring.halves import Halver, terms_of
from core.scoring.parts import d_of_parts
from core.scoring.reliability import ODD_EVEN, PRACTICE_TEST, spearman_brown
from core.scoring.retest import intraclass
from tests.scoring import by_hand
from tests.scoring.made import BLOCKS, block, trials


def load(frame, algorithm="D4", **options):
    return core.load(frame, blocks=BLOCKS, algorithm=algorithm, **options)


def by_formula(name, pa, ta, pb, tb):
    if name.startswith("m"):
        return by_hand.modified(int(name[1]), pa + ta, pb + tb)
    return by_hand.greenwald(int(name[1]), [(pa, pb), (ta, tb)])


def test_the_race_data(shared):
    path = shared / "race" / "raceAPP.csv"
    found = core.split_half(core.load(path, algorithm="D1", keep_fast=True), splits=6000)
    assert type(found.reliability) is float and found.n == 65
    assert (found.reliability, found.uncorrected) == pytest.approx((0.855, 0.748), abs=0.005)
    assert np.quantile(found.estimates, [0.025, 0.975]) == pytest.approx((0.80, 0.90), abs=0.01)
    table = core.reliability_table(core.load(path, algorithm="D4", keep_fast=True), splits=10)
    assert table.set_index("method")["r"][PRACTICE_TEST] == pytest.approx(0.45, abs=0.005)


@pytest.mark.parametrize("name", ["D1", "D2", "D3", "D6", "m1", "m8"])
def test_each_half_scores_as_its_own_trials_would_by_hand(name):
    frame = trials(people=5).drop(index=[3, 130, 131, 400]).reset_index(drop=True)  # odd and unequal blocks
    own = MeasureScorer(load(frame)).eligible
    halver, algorithm = Halver(own, np.ones(5, dtype=bool), seed=1), ALGORITHMS[name]
    masks = halver.masks(3)
    own, runs = halver.shuffled(0)
    [d] = d_of_parts(halver.sums(0, terms_of(own, runs, algorithm), masks), [algorithm])
    for split in range(3):
        first = np.zeros(len(frame), dtype=bool)
        for run, places in zip(halver.runs[0], runs, strict=True):
            mask = masks[run.block, places.shape[1]][:, split] == 1
            assert abs(2 * mask.sum() - len(mask)) <= 1
            first[own.row[places[:, mask]]] = True
        for half, rows in enumerate((frame[first], frame[~first])):
            people = (str(person + 1) for person in halver.tiles[0])
            expected = [by_formula(name, *(block(rows, who, label) for label in BLOCKS)) for who in people]
            assert d[half, :, split] == pytest.approx(expected, abs=2e-5)


@pytest.mark.parametrize("name", ["D1", "D5", "D5SWND"])
def test_it_matches_rescoring_random_halves_one_at_a_time(name):
    frame = core.simulate(140, 5, plant=False).sample(frac=0.97, random_state=1).sort_index()
    study, rng = core.load(frame, algorithm=name), np.random.default_rng(0)
    whole, found = study.trials["IAT"], []
    cell = whole.participant * 4 + whole.pair * 2 + whole.condition
    for _ in range(150):
        first = np.zeros(len(whole), dtype=bool)
        first[np.lexsort((rng.random(len(whole)), cell))[::2]] = True
        halves = (replace(study, trials={"IAT": whole.take(rows)}) for rows in (first, ~first))
        first_d, second_d = (pd.Series(MeasureScorer(half).d(ALGORITHMS[name])) for half in halves)
        r = first_d.corr(second_d)
        found.append(2 * r / (1 + r))
    ours = core.split_half(study, splits=2000)
    assert ours.reliability == pytest.approx(np.mean(found), abs=0.008)
    assert ours.estimates.std() == pytest.approx(np.std(found), rel=0.2)


def test_working_through_a_study_in_pieces_changes_nothing(monkeypatch):
    study = core.load(core.simulate(300, 5).sample(frac=0.97, random_state=1).sort_index(), algorithm="D4")
    whole, shares = core.reliability_table(study, splits=150), []
    monkeypatch.setattr("core.scoring.halves._TILES", 2)
    monkeypatch.setattr("core.scoring.halves._DRAWS", 1)
    monkeypatch.setattr("core.scoring.reliability._AT_A_TIME", 70)
    found = core.reliability_table(study, splits=150, progress=lambda share, _: shares.append(share))
    pd.testing.assert_frame_equal(found, whole, rtol=1e-10)
    assert shares == sorted(shares) and len(set(shares)) > 3


def test_a_huge_sample_takes_fewer_splits_unless_told(monkeypatch):
    monkeypatch.setattr("core.scoring.reliability._HUGE_SAMPLE", 5)
    study = load(trials(people=8))
    assert (core.split_half(study).splits, core.split_half(study, 700).splits) == (600, 700)


def test_people_who_do_not_differ_give_no_reliability_under_any_algorithm():
    table = core.reliability_table(load(trials(people=1500), "D1"), every_algorithm=True, splits=30)
    assert table["algorithm"].nunique() == 17 and table["r"].abs().max() < 0.1


def test_odd_even_by_hand():
    frame = trials(people=8)
    halves = frame[::2], frame[1::2]
    d = [
        [by_formula("D4", *(block(half, str(who), b) for b in BLOCKS)) for who in range(1, 9)]
        for half in halves
    ]
    table = core.reliability_table(load(frame), splits=1).set_index("method")
    assert table["r"][ODD_EVEN] == pytest.approx(np.corrcoef(d)[0, 1])


def test_the_seed_repeats_and_the_excluded_do_not_count():
    study = core.load(core.simulate(30, 1), algorithm="D1")
    first, again, other = (core.split_half(study, splits=50, seed=seed) for seed in (1, 1, 2))
    assert first.reliability == again.reliability != other.reliability and first.n == 28


def test_every_measure_of_a_battery_and_tiny_samples():
    table = core.reliability_table(core.load(core.simulate(60, 1, "battery"), algorithm="D4"), splits=100)
    assert (
        table.groupby("measure", sort=False).size().tolist() == [4, 3, 3] and table["reliability"].min() > 0.3
    )
    assert np.isnan(core.split_half(load(trials(people=2))).reliability)
    assert spearman_brown([-1, 0.5]).tolist() == pytest.approx([-1, 2 / 3])
    with pytest.raises(core.InputError, match="number of splits"):
        core.split_half(load(trials()), splits=0)


def test_icc_gives_shrout_and_fleiss_example():
    """Their table 2 (1979), against `ICC(ratings, lmer = FALSE)` of R's psych 2.2.9."""
    ratings = [[9, 2, 5, 8], [6, 1, 3, 2], [8, 4, 6, 8], [7, 1, 2, 6], [10, 5, 6, 9], [6, 2, 4, 7]]
    agreement, consistency = intraclass(np.array(ratings, dtype=float))
    assert list(vars(agreement).values()) == pytest.approx(
        [0.2897637795, 0.0187865134, 0.7610843696], abs=1e-9
    )
    assert list(vars(consistency).values()) == pytest.approx(
        [0.7148407148, 0.3424647650, 0.9458582600], abs=1e-9
    )


@pytest.mark.parametrize("role", ["measure", "session"])
def test_retest_pairs_each_persons_two_sittings(role):
    first, second = trials(1, people=8).assign(wave="pre"), trials(2, people=7).assign(wave="post")
    (found,) = core.retest(load(pd.concat([first, second]), columns={role: "wave"}, runs="separate"))
    d = [core.score(load(frame)).table["d"][:7] for frame in (first, second)]
    assert found.correlation.n == 7 and found.correlation.r == pytest.approx(np.corrcoef(d)[0, 1])
    assert core.retest(load(first)) == []


@pytest.mark.parametrize("name", ["D1", "D6", "m4"])
def test_the_standard_error_is_the_jackknife_by_hand(name):
    frame = trials(people=2).query("400 <= latency <= 10000")
    blocks, variance = [block(frame, "2", label) for label in BLOCKS], 0
    for at, own in enumerate(blocks):
        without = ([*blocks[:at], own[:i] + own[i + 1 :], *blocks[at + 1 :]] for i in range(len(own)))
        variance += len(own) * np.var([by_formula(name, *each) for each in without])
    assert core.intervals(load(frame, name))["d_se"][1] == pytest.approx(variance**0.5)


@pytest.mark.parametrize("effect", [0, 0.5])
def test_intervals_cover_the_true_score(effect):
    """3,000 sittings of one simulated person, whose true score is the mean of them all."""
    rng, frame = np.random.default_rng(1), trials(people=3000)
    in_b = frame["block"].str.endswith("B").to_numpy()
    frame["correct"] = rng.random(len(frame)) > 0.05 * (1 + in_b)
    frame["latency"] = np.rint(300 + rng.lognormal(5.9 + effect * in_b, 0.6) + 300 * ~frame["correct"])
    study = load(frame)
    for name in ALGORITHMS:
        scored = study.with_settings(scoring=study.settings.scoring.replace(algorithms={"IAT": name}))
        found, true = core.intervals(scored), core.score(scored).table["d_before_exclusion"].mean()
        assert ((found["d_low"] < true) & (true < found["d_high"])).mean() == pytest.approx(
            0.95, abs=0.025
        ), name


def test_the_download_has_an_interval_wherever_it_has_a_score():
    study = core.load(core.simulate(25, 1, "battery"), algorithm="D4")
    table = core.Analysis(study).scores_with_intervals()
    assert table["d_low"].isna().equals(table["d"].isna()) and table["excluded"].any()
    assert (table["d_low"] + table["d_high"]).dropna().tolist() == pytest.approx(2 * table["d"].dropna())


@pytest.mark.parametrize("name", ["D1", "D6", "D5SWND"])
def test_a_score_and_its_interval_owe_nothing_to_the_people_beside_them(name):
    """In a large study, whole batches of people may have no trial to score."""
    frame = trials(people=2100)
    number = frame["participant"].astype(int)
    frame.loc[number.between(1000, 2050), "latency"] = 20_000
    everyone, few = (
        core.intervals(load(rows, name, unit="ms")).set_index("participant")
        for rows in (frame, frame[number > 2080])
    )
    pd.testing.assert_frame_equal(everyone.loc[few.index], few)
    assert few["d_se"].notna().all() and everyone["d_se"].isna().sum() == 1051
