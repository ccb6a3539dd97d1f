import re

import pandas as pd
import pytest

import core
from core.references import cited_in
from core.reports.procedure import blocks_table, procedure, stimuli_table
from tests.importers import exports

FULL = core.simulate(12, 1, full=True)
PLAIN = core.simulate(12, 1)


def analysed(frame, **options):
    return core.Analysis(core.load(frame, **{"algorithm": "D1"} | options))


def text_of(analysis, *measures):
    return " ".join(procedure(analysis, measures or analysis.measures[:1]))


def with_measure(analysis, **changes):
    measures = [each.replace(**changes) for each in analysis.study.measures]
    return analysis.with_settings(mapping={"measures": measures})


def test_a_seven_block_iat_is_described_from_its_data():
    analysis = analysed(FULL)
    text = text_of(analysis)
    for expected in (
        "an Implicit Association Test (IAT; Greenwald et al., 1998)",
        "Bad, Flowers, Good, and Insects, with eight stimuli each.",
        "seven blocks, in this sequence: (a) two single-task blocks (20 trials each), (b) a practice block "
        "(20 trials) and a test block (40 trials) of the first condition, (c) a single-task block",
        "counterbalanced across participants. Of the 12 participants analysed, six began with the compatible",
        "had to correct an error",
        "[Author: Report the software,",
    ):
        assert expected in text
    assert [work.key for work in cited_in(text)] == ["greenwald1998"]
    assert not re.search(r"_|\(s\)|--|\] \[", text)
    assert blocks_table(analysis, "IAT").frame.iloc[5].tolist() == [
        6,
        "Practice",
        20,
        "incompatible",
        "compatible",
    ]
    stimuli = stimuli_table(analysis, "IAT").frame.set_index("Category")["Stimuli"]
    assert set(stimuli["Good"].split(", ")) == set(FULL["stimulus"][FULL["category"] == "Good"])


def test_confirmed_categories_give_the_targets_and_the_pairings():
    roles = {"t1": ["Flowers"], "t2": ["Insects"], "p": ["Good"], "n": ["Bad"]}
    text = text_of(analysed(PLAIN).with_settings(process={"categories": {"IAT": roles}}))
    assert "The targets were Flowers and Insects, and the attributes were Good and Bad" in text
    assert "in the incompatible condition, Insects shared a key with Good." in text


def test_what_the_data_lack_is_asked_of_the_author():
    analysis = analysed(PLAIN.loc[PLAIN["participant"] % 2 == 1, ["participant", "block", "latency"]])
    requests = " ".join(re.findall(r"\[Author: .*?\]", text := text_of(analysis)))
    for gap in ("Name the categories", "list the stimuli", "only targets or only", "order of the conditions"):
        assert gap in requests
    assert "accuracy of the responses was not available" in text and "counterbalanced" not in text
    assert stimuli_table(analysis, "IAT") is None


def test_sorted_rows_give_no_sequence():
    analysis = analysed(PLAIN.sort_values(["participant", "latency"]))
    text = text_of(analysis)
    assert "two practice blocks (20 trials each)" in text and "[Author: " in text
    assert "in this sequence" not in text and "analysed" not in text
    assert blocks_table(analysis, "IAT") is None


def test_discarded_trials_are_accounted_for():
    analysis = with_measure(analysed(PLAIN), warm_up_trials=1, response_window=1500)
    text = text_of(analysis.with_settings(scoring={"dropped_stimuli": ["daisy", "of another task"]}))
    assert "The first trial of each scored block served as a warm-up and was discarded." in text
    assert "window of 1,500 ms" in text and "All trials with one stimulus (“daisy”) were discarded." in text


@pytest.mark.parametrize("column", ["stimulus", "category"])
def test_labels_that_are_a_participants_own_are_never_printed(column):
    own = "Smith" + PLAIN["participant"].map(lambda number: chr(ord("a") + number))
    frame = PLAIN.assign(**{column: PLAIN[column].astype(str).mask(PLAIN["category"] == "Flowers", own)})
    analysis = analysed(frame).with_settings(scoring={"dropped_stimuli": ["Smithb"]})
    printed = text_of(analysis) + stimuli_table(analysis, "IAT").cells().to_csv()
    assert "Smith" not in printed and "wasp" in printed


def test_sittings_are_described_once_with_the_order_at_each():
    frame = pd.concat(PLAIN.assign(time=when) for when in ("pre", "post"))
    analysis = analysed(frame, columns={"measure": "time"})
    text = text_of(analysis, *analysis.measures)
    assert "on two occasions" in text and text.count("in this sequence") == 1
    assert all(f"In the “{name}” sitting, of the 12 participants" in text for name in analysis.measures)


def test_the_last_of_very_many_tasks_still_has_its_blocks():
    frame = pd.concat(core.simulate(4, 1).assign(time=f"wave {number}") for number in range(17))
    analysis = analysed(frame, columns={"measure": "time"})
    first, last = (blocks_table(analysis, analysis.measures[place]).frame for place in (0, -1))
    assert len(last) == 4 and last.equals(first)


def test_a_single_task_block_is_known_by_its_keys_whatever_its_name():
    rows = [
        (person.number, name, trial.word, "ei"[person.goes_right(block, trial)], trial.ms, int(trial.correct))
        for person in exports.people(6)[::2]
        for block, name in enumerate(
            "targets attribs con_prac con_test targets_rev incon_prac incon_test".split()
        )
        for trial in person.blocks[block]
    ]
    frame = pd.DataFrame(rows, columns=["participant", "block", "stimulus", "corrAns", "latency", "correct"])
    assert "The task had three single-task blocks" in text_of(analysed(frame))
    # Without the keys, nothing shows what that block is, and the paper must not pass over it.
    text = text_of(analysed(frame.drop(columns=["corrAns", "stimulus"])))
    assert "The task had" not in text and "[Author: The data hold one further block" in text


def test_a_numbered_sitting_goes_by_its_name():
    twice = analysed(pd.concat([PLAIN.assign(session=1), PLAIN.assign(session=2, latency=PLAIN.latency + 9)]))
    assert "In Session 1, of the" in text_of(twice, *twice.measures)


@pytest.mark.parametrize(
    ("file", "options", "expected"),
    [
        ("race/raceAPP.csv", {}, "33 began with the Whitegood condition and 32 with the Whitebad"),
        ("chocolate/chocolate.csv", {"algorithm": "D4"}, "The categories were bad, dark, good, and milk."),
        ("exports/iatgen/qualtrics_export.csv", {}, "(c) a single-task block (40 trials)"),
        ("exports/inquisit/sciat_raw.csv", {}, "(a) an unscored practice block (10 trials)"),
        ("awkward/exports/minno_biat_both.csv", {"algorithm": None}, "eight scored blocks (16 trials each)"),
    ],
)
def test_real_exports(shared, file, options, expected):
    assert expected in text_of(analysed(shared / file, **options))
