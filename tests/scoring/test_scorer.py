import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pandas.testing import assert_frame_equal

import core
from core.scoring import ALGORITHMS, retained_trials, valid_algorithms
from core.settings import Exclusion
from tests.scoring import by_hand
from tests.scoring.made import BLOCKS, block, scored, trials

seeds = st.integers(0, 10_000)
iat_algorithms = st.sampled_from([name for name, each in ALGORITHMS.items() if "iat" in each.kinds])
SCORES = ["d", "d_practice", "d_test", "d_before_exclusion"]


def formula(name, frame, person):
    a, b = block(frame, person, "pA", "tA"), block(frame, person, "pB", "tB")
    if name.endswith("SWND"):
        return by_hand.richetin(int(name[1]), a, b)
    if name.startswith("m"):
        return by_hand.modified(int(name[1]), a, b)
    pairs = [[block(frame, person, phase + side) for side in "AB"] for phase in "pt"]
    return by_hand.greenwald(int(name[1]), pairs)


@pytest.mark.parametrize("name", [name for name, each in ALGORITHMS.items() if "iat" in each.kinds])
def test_iat_algorithms_follow_their_formulas(name):
    frame = trials(seed=3)
    ours = scored(frame, name).d_before_exclusion
    assert ours.tolist() == pytest.approx([formula(name, frame, person) for person in ours.index], abs=1e-12)


def test_sciat_scores_test_blocks_within_the_response_window():
    frame = trials(seed=4)
    study = core.load(frame, blocks=BLOCKS, measure="sciat")
    windowed = study.settings.mapping.with_measure(0, study.measure().replace(response_window=1500))
    for limit, used in ((np.inf, study), (1500, core.load(frame, study.settings.replace(mapping=windowed)))):
        answered = frame[frame.latency <= limit]
        theirs = [by_hand.karpinski(block(answered, p, "tA"), block(answered, p, "tB")) for p in "123456"]
        assert core.score(used).table.d_before_exclusion.tolist() == pytest.approx(theirs, abs=1e-12)


def test_time_outs_do_not_count_as_errors():
    frame = trials().assign(latency=lambda f: f.latency.clip(upper=1400), correct=1)
    frame.loc[20:35, ["latency", "correct"]] = 1510, 0
    table = scored(frame, None, ["tA", "tB"], measure="sciat", max_error_rate=0.25)
    assert table.n_trials["1"] - table.n_scored["1"] >= 16
    assert not table.excluded["1"]


def test_brief_iat_averages_consecutive_pairs():
    numbered = trials(seed=5, lengths=[20] * 4, blocks=["A1", "B1", "B2", "A2"])
    frame = numbered.assign(block=numbered.block.str[0], block_number=np.arange(len(numbered)) // 20 % 4)
    ours = scored(frame, None, ["A", "B"], measure="biat").d_before_exclusion
    pairs = [[[block(numbered, p, side + n) for side in "AB"] for n in "12"] for p in ours.index]
    assert ours.tolist() == pytest.approx([by_hand.nosek(each) for each in pairs], abs=1e-12)


def test_one_pair_of_blocks_gives_that_pair():
    both, one = scored(trials()), scored(trials(), blocks=["tA", "tB"])
    assert one.d.tolist() == one.d_test.tolist() == both.d_test.tolist()
    assert one.d_practice.isna().all()


@given(seeds, iat_algorithms)
def test_row_order_does_not_matter(seed, name):
    frame = trials(seed)
    shuffled = scored(frame.sample(frac=1, random_state=seed), name).sort_index()
    assert_frame_equal(shuffled[SCORES], scored(frame, name)[SCORES], rtol=0, atol=1e-12)


@given(seeds, iat_algorithms)
def test_swapping_conditions_flips_the_sign(seed, name):
    frame = trials(seed)
    swapped = scored(frame, name, ["pB", "tB", "pA", "tA"])
    assert_frame_equal(-swapped[SCORES], scored(frame, name)[SCORES], rtol=0, atol=1e-12)


@given(seeds, iat_algorithms)
def test_a_score_does_not_depend_on_other_people(seed, name):
    frame = trials(seed)
    alone = scored(frame[frame.participant == "4"], name)
    assert_frame_equal(alone, scored(frame, name).loc[["4"]], check_exact=True)


@pytest.mark.parametrize(("fast", "excluded"), [(12, False), (13, True)])
def test_more_than_a_tenth_of_own_trials_under_300_excludes(fast, excluded):
    frame = trials().assign(latency=lambda f: f.latency.clip(300))
    frame.loc[: fast - 1, "latency"] = 299
    person = scored(frame, "D6").loc["1"]
    assert (person.excluded, np.isnan(person.d), "too fast" in person.reason) == (excluded,) * 3
    assert scored(frame, "D6", keep_fast=True).d["1"] == person.d_before_exclusion


@pytest.mark.parametrize(("errors", "flagged"), [(15, False), (16, True)])
def test_errors_are_flagged_and_excluded_on_request(errors, flagged):
    frame = trials().assign(correct=1)
    frame.loc[80 : 79 + errors, "correct"] = 0
    assert scored(frame).flag_errors["1"] == flagged
    assert not scored(frame).excluded["1"]
    assert scored(frame, max_error_rate=0.25).excluded["1"] == flagged


@pytest.mark.parametrize(
    ("damage", "reason"),
    [
        (lambda f: f.drop(range(80, 120)), "block B test is missing"),
        (lambda f: f.drop(range(99, 120)), "has 19 of 40 trials"),
        (lambda f: f.assign(latency=f.latency.mask(f.index < 120, 512.3), correct=1), "do not vary"),
        (lambda f: f.assign(correct=f.correct.mask(f.index < 20, 0)), "too few usable trials"),
        (
            lambda f: f.assign(latency=f.latency.mask(f.index == 5, -12)),
            "negative latency in data frame, row 6",
        ),
        (lambda f: f.assign(block=f.block.mask(f.index < 120, "consent")), "no trials"),
    ],
)
def test_bad_data_cost_only_their_own_score(damage, reason):
    table = scored(damage(trials()))
    assert table.loc["1", SCORES].isna().all()
    assert reason in table.reason["1"]
    assert table.excluded.tolist() == [True] + [False] * 5


def test_half_a_block_is_enough_and_a_lone_dropout_gets_no_score():
    assert not scored(trials().drop(range(100, 120))).excluded.any()
    assert "4 of 40" in scored(trials(people=1).head(84)).reason["1"]


def test_counts_and_means_describe_the_raw_trials():
    frame = trials()
    table, by_person = scored(frame), frame.groupby("participant")
    assert table.n_over_10000.tolist() == by_person.latency.agg(lambda t: (t > 10_000).sum()).tolist()
    assert table.n_under_400.tolist() == by_person.latency.agg(lambda t: (t < 400).sum()).tolist()
    practice_b = frame[frame.block == "pB"].groupby("participant")
    assert table.accuracy_b_practice.tolist() == pytest.approx(practice_b.correct.mean().tolist())
    test_a = frame[(frame.block == "tA") & (frame.latency <= 10_000)].groupby("participant")
    assert table.latency_a_test.tolist() == pytest.approx(test_a.latency.mean().tolist())


def test_the_error_correction_question_is_asked_not_guessed():
    study = core.load(trials(), blocks=BLOCKS)
    with pytest.raises(core.InputError, match="correct their errors"):
        core.score(study)
    for answer, name in ((True, "D1"), (False, "D4")):
        measure = study.measure().replace(errors_corrected=answer)
        settings = study.settings.replace(mapping=study.settings.mapping.with_measure(0, measure))
        assert set(core.score(core.load(trials(), settings)).table.algorithm) == {name}
        assert ("D2" in [each.name for each in valid_algorithms(measure, settings.scoring)]) == answer


def test_researchers_exclusions_and_dropped_stimuli():
    frame = core.simulate(12, seed=2)
    study = core.load(frame, algorithm="D4")
    gone = Exclusion(participant="3", reason="phone rang")
    study = study.with_settings(
        scoring=study.settings.scoring.replace(excluded=[gone], dropped_stimuli=["rose"])
    )
    table = core.score(study).table
    assert "phone rang" in table.reason[2]
    without = core.score(core.load(frame[frame.stimulus != "rose"], algorithm="D4")).table
    assert table.d_before_exclusion.tolist() == pytest.approx(without.d.tolist(), abs=1e-12)
    assert len(retained_trials(study)) == ((frame.participant != 3) & (frame.stimulus != "rose")).sum()


@pytest.mark.parametrize("name", ["D2", "D5", "D6", "D5SWND"])
def test_cleaned_trials_give_back_the_score(name):
    study = core.load(trials(), blocks=BLOCKS, algorithm=name)
    cleaned = core.cleaned_trials(study)
    assert len(cleaned) == len(trials())
    assert (cleaned.scored_latency.isna() == (cleaned.dropped != "")).all()
    cleaned["pair"] = "" if "SWND" in name else cleaned.block.str[2:]
    means = cleaned.pivot_table("scored_latency", ["participant", "pair"], "condition")
    d = (means.B - means.A) / cleaned.groupby(["participant", "pair"]).scored_latency.std()
    assert d.groupby("participant").mean().tolist() == pytest.approx(
        core.score(study).table.d_before_exclusion
    )
    pd.testing.assert_frame_equal(
        core.cleaned_trials(study, participant="2"),
        cleaned[cleaned.participant == "2"].drop(columns="pair").reset_index(drop=True),
    )


@pytest.mark.parametrize("name", ["D3", "D6SWND"])
def test_people_on_either_side_of_a_batch_follow_the_formula(name):
    frame = trials(seed=6, people=520)
    frame = frame[(frame.participant != "256") | (frame.block == "pA")]
    ours = scored(frame, name).d_before_exclusion
    people = ["1", "255", "257", "512", "513", "520"]
    assert np.isnan(ours["256"])
    assert ours[people].tolist() == pytest.approx([formula(name, frame, each) for each in people], abs=1e-12)


def test_editing_the_table_changes_neither_another_column_nor_the_study():
    study = core.load(
        core.simulate(6, seed=1), blocks=["test_compatible", "test_incompatible"], algorithm="D1"
    )
    before, edited = (core.score(study).table for _ in range(2))
    before = before.copy()
    edited.loc[0, ["participant", "flag_training", "d_practice", "d_before_exclusion"]] = [
        "Ann",
        True,
        9.0,
        9.0,
    ]
    assert edited[["d", "d_test"]].equals(before[["d", "d_test"]])
    assert core.score(study).table.equals(before)
