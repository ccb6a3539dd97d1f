"""Each property of an IAT, broken in a file: the question that follows, and the answer that mends it."""

import numpy as np
import pandas as pd
import pytest

import core
from core.questions import Question
from core.reports.scores import accounting
from core.scoring.summary import summarise
from tests.mapping.tables import ALL, BY_POSITION, D1, D4, SCORED, assert_answered, having, saved
from tests.scoring import by_hand
from tests.scoring.made import block, trials

PLAIN = having("block")
ERRORS = ALL.correct == 0
ODD = ALL.participant % 2 == 1
FIRST_FOUR = ALL.participant <= 4
HALF = np.where((ALL.position < 5) == ODD, "congruent", "incongruent")
LABELS = ["practice_compatible", "test_compatible", "practice_incompatible", "test_incompatible"]


def in_turn(*frames):
    return pd.concat(frames).sort_index(kind="stable")


def corrected_in(rows, frame):
    """A row for the wrong key and one for its correction, timed from the stimulus."""
    return in_turn(frame.assign(latency=frame.latency.mask(rows, 290)), frame[rows].assign(correct=1))


def timed_out():
    """A slow trial ends at 900 ms and starts again; an error is followed by a second try."""
    frame = having("block", "trial", rows=SCORED).rename(columns={"correct": "response"})
    slow = frame.latency > 1200
    wrong = (frame.response == 0) & ~slow
    first = np.select([slow, wrong], [900, 250], frame.latency)
    second = frame.assign(attempt=1, response=1, latency=frame.latency - first)[slow | wrong]
    return in_turn(
        frame.assign(attempt=0, response=np.select([slow, wrong], [3, 2], 1), latency=first), second
    )


def restarted(frame):
    """Participant 3 broke off after 12 slow trials, and began again."""
    first = frame.index[frame.participant == 3][0]
    return pd.concat([frame[:first], frame[first : first + 12].eval("latency = latency * 2"), frame[first:]])


def in_sets(version):
    targets = ALL.category.isin(["Flowers", "Insects"])
    return PLAIN.assign(stimulus=ALL.stimulus.mask(targets, ALL.stimulus + version.astype(str)))


# The file, options, words of each answer, and the right D1.
CASES = {
    "a plain file": (ALL, {}, [], D1),
    "keys alone": (having("category", "key", block="position"), {}, [], D1),
    "stimuli and sides": (having("stimulus", "side", block="position"), {}, [], D1),
    "keys against --blocks": (
        having("category", "key", block="position"),
        {"blocks": "3,4,6,7"},
        ["keys that"],
        D1,
    ),
    "a flag against --blocks": (
        having(block="position").assign(congruent=ALL.pairing.map({"compatible": 1, "incompatible": 0})),
        {"blocks": "3,4,6,7"},
        ['Go by "congruent"'],
        D1,
    ),
    "an order column against --blocks": (
        having(block="position").assign(order=np.where(ODD, 1, 2)),
        {"blocks": "3,4,6,7"},
        ['order is "2"'],
        D1,
    ),
    "opposite signs against --blocks": (having(block="position"), {"blocks": "3,4,6,7"}, ["even IDs"], D1),
    "labels that follow the order": (
        having("category", "key").assign(block=np.tile(ALL.block[ALL.participant == 1], 8)),
        {},
        ["keys that"],
        BY_POSITION * np.resize([1, -1], 8),
    ),
    "a flag and a phase": (
        having(rows=SCORED).assign(
            blocktype=SCORED.phase.replace("test", "full"), congruent=SCORED.pairing == "compatible"
        ),
        {},
        [],
        D1,
    ),
    "a phase beside --blocks": (
        having("pairing", part="phase"),
        {"blocks": "compatible,incompatible"},
        [],
        D1,
    ),
    "practice with the other test": (
        PLAIN,
        {"blocks": [LABELS[at] for at in (0, 3, 2, 1)]},
        ["Pair them so"],
        -D1,
    ),
    "practice and test exchanged": (
        PLAIN,
        {"blocks": [LABELS[at] for at in (1, 0, 2, 3)]},
        ["Pair them so"],
        D1,
    ),
    "two wordings": (
        having(rows=SCORED).assign(block=np.where(SCORED.participant > 4, "new_", "old_") + SCORED.block),
        {},
        ['"compatible" is "compatible"'],
        D1,
    ),
    "two sites": (
        PLAIN.assign(participant=(ALL.participant - 1) % 4, site=np.where(FIRST_FOUR, "N", "S")),
        {},
        [],
        D1,
    ),
    "two waves of other people": (
        PLAIN.assign(
            participant=(ALL.participant - 1) % 4, wave=2 - FIRST_FOUR, age=18 + 2 * ALL.participant
        ),
        {},
        ['different people, told apart by "wave"'],
        D1,
    ),
    "a copy below": (pd.concat([PLAIN, PLAIN]), {}, [], D1),
    "three copies, shuffled": (
        pd.concat([PLAIN] * 3).sample(frac=1, random_state=0).sort_values("participant"),
        {},
        [],
        D1,
    ),
    "one person copied": (pd.concat([PLAIN, PLAIN[ALL.participant == 2]]), {}, [], D1),
    "an edited copy": (
        pd.concat([PLAIN, PLAIN.assign(latency=ALL.latency + (ALL.index % 50 == 0))]),
        {},
        ["first run"],
        D1,
    ),
    "sorted by accuracy": (PLAIN.sort_values(["participant", "correct"], kind="stable"), {}, [], D1),
    "a label on the first row": (PLAIN.assign(block=ALL.block.where(ALL.trial == 1)), {}, [], D1),
    "a label on the last row": (
        PLAIN.assign(block=ALL.block.where(ALL.trial.shift(-1, fill_value=1) == 1)),
        {},
        [],
        D1,
    ),
    "an ID on the first row": (
        PLAIN.assign(participant=ALL.participant.where(ALL.participant.diff() != 0)),
        {},
        [],
        D1,
    ),
    "corrections in practice only": (
        corrected_in(ERRORS & (ALL.phase == "practice"), having("block", "trial")),
        {},
        ["From the stimulus"],
        D1,
    ),
    "corrections without numbers": (
        corrected_in(ERRORS, PLAIN),
        {},
        ["it is the correction", "From the stimulus"],
        D1,
    ),
    "time-outs answered later": (
        timed_out(),
        {},
        ["response, where 1", "No response", "An error", "add the times"],
        D1,
    ),
    "seconds partly turned into thousands": (
        PLAIN.assign(latency=[f"{ms / 1000:.3f}" if ms < 1000 else ms for ms in ALL.latency]),
        {},
        [],
        D1,
    ),
    "both units in one person's rows": (
        PLAIN.assign(latency=ALL.latency.where(ALL.position > 4, ALL.latency / 1000)),
        {},
        ["small ones as seconds"],
        D1,
    ),
    "only a counter tells practice from test": (having("pairing", "trial"), {}, [], D1),
    "training under the practice label": (
        having("category", "trial", "phase").assign(condition=HALF),
        {},
        ["By position", 'Go by "condition"'],
        D1,
    ),
    "letters that only count": (
        having(rows=SCORED).assign(
            block=SCORED.phase + np.where(SCORED.position < 5, "_A", "_B"), arm=SCORED.participant % 2
        ),
        {},
        ['arm is "0"'],
        D1,
    ),
    "time-outs logged as errors": (
        in_turn(PLAIN, PLAIN.iloc[45::30].assign(latency=9500, correct=0)),
        {},
        ["leave them out"],
        D1,
    ),
    "time-outs that some responses outlast": (
        in_turn(PLAIN, PLAIN.iloc[45::30].assign(latency=PLAIN.latency.max() - 0.5, correct=0)),
        {},
        ["leave them out"],
        D1,
    ),
    "instructions marked in an empty column": (
        in_turn(ALL[ALL.trial == 1].assign(latency=4000, correct=1, note="instruction " + ALL.phase), ALL)[
            [*PLAIN, "note"]
        ],
        {},
        [],
        D1,
    ),
    "mistyped labels": (
        PLAIN.assign(block=ALL.block.mask(ALL.index.isin([70, 73, 74, 90]), "tset")),
        {},
        ["score them with it"],
        D1,
    ),
    **{
        f"a label that is mistyped in a block's {edge} row": (
            PLAIN.assign(
                block=ALL.block.mask(
                    ALL.index == ALL.query("participant == 2 and block == 'test_compatible'").index[at],
                    "test_compatibel",
                )
            ),
            {},
            ["score them with it"],
            D1,
        )
        for edge, at in (("first", 0), ("last", -1))
    },
    "a label that is mistyped for everyone": (
        PLAIN.assign(
            block=ALL.block.mask((ALL.block == "test_compatible") & (ALL.trial == 9), "test_compatibel")
        ),
        {},
        ["score them with it"],
        D1,
    ),
    "an attention check inside a block": (
        in_turn(PLAIN, PLAIN[(ALL.block == "test_compatible") & (ALL.trial == 9)].assign(block="catch")),
        {},
        [],
        D1,
    ),
    "a restart without trial numbers": (
        restarted(having("block", rows=SCORED)),
        {},
        ["last run"],
        D1,
    ),
    "stimuli in two sets": (in_sets(FIRST_FOUR), {}, ["one task"], D1),
    "one person with other stimuli": (in_sets(ALL.participant == 8), {}, ["one task"], D1),
    "stimuli that each person typed in": (in_sets(ALL.participant), {}, [], D1),
    "no accuracy": (PLAIN.drop(columns="correct"), {}, [], D1),
    "a rule that just misses": (
        in_turn(
            having("block").assign(item="w.png"), PLAIN.iloc[5::40].assign(item="fair.png", latency=9000)
        ),
        {"drop": [("item", "fair")]},
        ["fair.png"],
        D1,
    ),
}


@pytest.mark.parametrize(("frame", "options", "answers", "right"), CASES.values(), ids=CASES)
def test_the_right_scores_come_unaided_or_by_an_answer(tmp_path, frame, options, answers, right):
    assert_answered(saved(tmp_path, frame), answers, right, **options)


@pytest.mark.parametrize(
    ("frame", "answers"),
    [
        (PLAIN.assign(correct=ALL.correct.where(~ERRORS)), ["An error"]),
        (PLAIN.drop(columns="correct").assign(error=np.where(ERRORS, "1", "")), []),
        (PLAIN.drop(columns="correct").assign(errors=ERRORS * (1 + ALL.index % 4)), ["counts errors"]),
        (having("block", "key", "side").drop(columns="correct"), []),
        (having("block", "key").assign(correct=ALL.side), ['Compare "key"']),
        (PLAIN.assign(correct=1, redX=ERRORS * 1), ["redX"]),
    ],
    ids=[
        "blank errors",
        "blank unless wrong",
        "counts",
        "keys",
        "the correct key",
        "always right in the end",
    ],
)
def test_errors_are_found_however_they_are_marked(tmp_path, frame, answers):
    assert_answered(saved(tmp_path, frame), answers, D4, "D4")


@pytest.mark.parametrize("code", [-99, -1, 0, 999, 9999])
def test_a_missing_code_is_asked_about(tmp_path, code):
    coded = PLAIN.iloc[45::20].assign(latency=code)
    assert_answered(saved(tmp_path, in_turn(PLAIN[ALL.latency != code], coded)), ["leave those"], D1)


def test_each_file_has_its_own_notation(tmp_path):
    saved(tmp_path, PLAIN[FIRST_FOUR], "a.csv")
    saved(
        tmp_path, PLAIN[ALL.participant.isin([5, 6])].assign(latency=ALL.latency.map("{:,}".format)), "b.csv"
    )
    seconds = (ALL.latency / 1000).map("{:.3f}".format).str.replace(".", ",")
    saved(tmp_path, PLAIN[ALL.participant > 6].assign(latency=seconds), "c.csv")
    assert_answered(tmp_path, [], D1)


def test_a_second_header_names_the_rows_below_it(tmp_path):
    frame = PLAIN.assign(first_latency=ALL.latency - 100 * ERRORS)
    turned = frame[~FIRST_FOUR][["participant", "correct", "first_latency", "block", "latency"]]
    assert_answered(
        saved(tmp_path, frame[FIRST_FOUR].to_csv(index=False) + turned.to_csv(index=False)), [], D1
    )


def test_folders_may_be_time_points(tmp_path):
    for folder, slower in (("pre", 0), ("post", 1)):
        (tmp_path / folder).mkdir()
        for who, own in PLAIN.assign(latency=ALL.latency + slower).groupby("participant"):
            saved(tmp_path / folder, own.drop(columns="participant"), f"{who}.csv")
    assert [each.name for each in assert_answered(tmp_path, [], [*D1, *D1]).measures] == ["post", "pre"]


def test_a_copied_sheet_is_a_copy(tmp_path):
    with pd.ExcelWriter(tmp_path / "book.xlsx") as book:
        PLAIN.to_excel(book, sheet_name="all", index=False)
        PLAIN.assign(checked=1).to_excel(book, sheet_name="checked", index=False)
    assert_answered(tmp_path / "book.xlsx", [], D1)


def test_the_same_people_may_take_part_at_two_sites():
    frame = PLAIN.assign(participant=(ALL.participant - 1) % 4, site=np.where(FIRST_FOUR, "N", "S"))
    study = core.load(frame, columns={"participant": "participant", "measure": "site"}, algorithm="D1")
    assert (len(study.participants), core.score(study).of("S").d.tolist()) == (4, pytest.approx(D1[4:]))
    with pytest.raises(Question, match="same people"):
        core.load(frame, study.settings.replace(mapping=study.settings.mapping.replace(ignored=())))


def test_the_keys_name_the_conditions_and_find_the_single_tasks():
    study = core.load(having("category", "key", block="position"), algorithm="D1")
    measure = study.measure()
    assert (measure.a.name, measure.b.name, measure.single_blocks) == (
        "Flowers + Good",
        "Insects + Good",
        tuple("125"),
    )
    assert core.score(study).table.block_order[:2].tolist() == [
        "Flowers + Good first",
        "Insects + Good first",
    ]
    assert core.load(ALL).measure().a.name == "Flowers + Good"
    turned = study.settings.replace(mapping=study.settings.mapping.with_measure(0, measure.swapped()))
    for people in (ALL.participant > 0, ~ODD):  # the sign does not rest on who is in the sample
        frame = having("category", "key", block="position")[people]
        assert core.score(core.load(frame, turned)).table.d.tolist() == pytest.approx(
            -D1[frame.participant.unique() - 1]
        )


def test_one_person_whose_keys_disagree_is_found_among_many():
    many = pd.concat(
        [having("block", "category", "key").assign(participant=ALL.participant + 8 * n) for n in range(60)]
    )
    last = many.participant == 480
    other = many.block.str.replace("_comp", "_X").str.replace("_incomp", "_comp").str.replace("_X", "_incomp")
    with pytest.raises(Question, match=r"1 of 480 participants \(480\)"):
        core.load(many.assign(block=many.block.mask(last, other)))


@pytest.mark.parametrize(
    ("frame", "options", "message"),
    [
        (trials(lengths=(60, 60), blocks=["practice", "main"]), {}, "not two pairings"),
        (having(rows=SCORED, block="phase"), {"blocks": "practice,test"}, "practice and a main block"),
        (
            having(rows=SCORED).assign(
                condition=np.resize(["congruent", "incongruent", "incongruent", "congruent"], 960)
            ),
            {},
            "priming",
        ),
        (
            having(rows=SCORED).assign(
                condition=np.where(SCORED.participant > 4, "congruent", "incongruent")
            ),
            {"blocks": "congruent,incongruent"},
            "Nobody has both",
        ),
        (having("category", block="position"), {"blocks": "1,2"}, "only targets or only attributes"),
        (having("category", "key", block="position"), {"blocks": "3,4"}, "equally long"),
        (having("category", "key", "block"), {"blocks": LABELS[:2], "confirm": "blocks"}, "one pairing"),
        (
            having("category", "key", block="position"),
            {"blocks": "1,6", "confirm": "blocks"},
            "one pairing|only targets",
        ),
        (PLAIN.assign(latency=ALL.latency.mask(ALL.index % 2 == 0)), {}, "no latency"),
        (PLAIN[~ERRORS], {}, "errors had been deleted"),
        (PLAIN.assign(latency=ALL.latency.mask(ERRORS & FIRST_FOUR)), {}, "none of the errors has a latency"),
        (PLAIN.assign(latency=np.log(ALL.latency)), {}, "fits neither"),
        (PLAIN, {"codes": {"7": "none"}}, "does nothing"),
        (PLAIN, {"drop": {"block": "intro"}}, "does nothing"),
        (PLAIN.drop(columns="correct"), {"algorithm": "D4"}, "D4 adds a penalty"),
    ],
)
def test_what_is_no_iat_gets_no_score(frame, options, message):
    with pytest.raises(core.InputError, match=message):
        core.score(core.load(frame, **{"algorithm": "D1"} | options))


def test_loop_counters_are_no_time_points(tmp_path):
    tasks = [trials(seed, 4, (70, 70), ["A", "B"]) for seed in (1, 2)]
    looped = [
        task.assign(**{f"loop{n}.thisN": task.index // 70 % 2, f"trials{n}.thisRepN": task.index // 35 % 2})
        for n, task in enumerate(tasks)
    ]
    frame = pd.concat(looped).sort_values("participant", kind="stable")
    theirs = [
        by_hand.karpinski(block(task, who, "A"), block(task, who, "B")) for task in tasks for who in "1234"
    ]
    assert_answered(saved(tmp_path, frame), [], theirs, "SC-IAT", blocks="A,B", measure="sciat")


BRIEF = trials(lengths=(20,) * 4, blocks=["A1", "B1", "A2", "B2"])
BRIEF_D = [by_hand.nosek([[block(BRIEF, who, side + n) for side in "AB"] for n in "12"]) for who in "123456"]


def test_a_sorted_brief_iat_is_put_back_by_its_trial_numbers_or_refused(tmp_path):
    numbered = BRIEF.assign(block=BRIEF.block.str[0], blocknum=BRIEF.index // 20 % 4, trial=BRIEF.index % 20)
    by_latency = numbered.sort_values(["participant", "blocknum", "latency"])
    for frame in (by_latency, numbered.sort_values(["participant", "latency"])):
        assert_answered(saved(tmp_path, frame), [], BRIEF_D, "BIAT", measure="biat")
    with pytest.raises(core.InputError, match='sorted by "latency"'):
        core.load(by_latency.drop(columns="trial"), measure="biat")


@pytest.mark.parametrize("correcting", [700, 250])
def test_an_sciat_whose_errors_look_corrected_is_asked_about(correcting):
    frame = trials().assign(latency=lambda f: f.latency + correcting * (1 - f.correct))
    with pytest.raises(core.InputError, match=r"correct their errors.*algorithm='SC-IAT'"):
        core.score(core.load(frame, measure="sciat"))


def test_numbered_blocks_are_taken_as_named_only_if_the_effects_agree(tmp_path):
    frame = trials(people=12, blocks=["3", "4", "6", "7"])
    person, late = frame.participant.astype(int), frame.block.isin(["6", "7"])
    one_order = frame.assign(latency=frame.latency + 200 * late)
    assert core.load(one_order, blocks="3,4,6,7").measure().order.swapped == "nobody"
    two_orders = frame.assign(latency=frame.latency + 200 * (late != person.isin([2, 3, 7])))
    with pytest.raises(Question, match="same pairing for everyone"):
        core.load(two_orders, blocks="3,4,6,7")
    assert core.load(two_orders, blocks="3,4,6,7", swap="nobody").measure().order.swapped == "nobody"


def with_deadline(frame, jitter, odd_one=None):
    """The file of a task that stops waiting at 1,200 ms, and its trials that were answered in time."""
    frame = frame.astype({"latency": float})
    late = frame.latency >= 1200
    logged = frame.copy()
    logged.loc[late, "latency"] = 1200 + np.random.default_rng(0).uniform(0, jitter, late.sum()).round(2)
    logged.loc[late, "correct"] = 0
    logged.loc[late.idxmax(), "latency"] = 1200
    if odd_one:
        logged.loc[late[::-1].idxmax(), ["latency", "correct"]] = odd_one
    return logged, frame[~late]


DEADLINES = [(0, None), (3, None), (17, None), (60, None), (17, (1280, 0)), (17, (1220, 1))]


@pytest.mark.parametrize(("jitter", "odd_one"), DEADLINES)
def test_an_sciats_time_outs_are_found(tmp_path, jitter, odd_one):
    logged, in_time = with_deadline(trials(lengths=(72, 72), blocks=["A", "B"]), jitter, odd_one)
    right = [by_hand.karpinski(block(in_time, who, "A"), block(in_time, who, "B")) for who in "123456"]
    assert_answered(saved(tmp_path, logged), [], right, "SC-IAT", blocks="A,B", measure="sciat")


@pytest.mark.parametrize(("jitter", "odd_one"), DEADLINES)
def test_an_iats_time_outs_take_one_question(tmp_path, jitter, odd_one):
    logged, in_time = with_deadline(trials(), jitter, odd_one)

    def right(frame):
        pairs = ([[block(frame, who, phase + side) for side in "AB"] for phase in "pt"] for who in "123456")
        return [by_hand.greenwald(4, each) for each in pairs]

    assert_answered(saved(tmp_path, logged), ["leave them out"], right(in_time), "D4")
    assert_answered(saved(tmp_path, logged), ["as errors"], right(logged), "D4")


def test_one_correct_response_at_the_deadline_hides_no_time_outs():
    with pytest.raises(Question, match="took 1,200 ms"):
        core.load(with_deadline(trials(), 0, (1200, 1))[0])


def test_two_iats_under_the_same_labels_are_parted(tmp_path):
    frame = in_sets(FIRST_FOUR).assign(version=np.where(FIRST_FOUR, "a", "b"))
    right = [*D1[:4], *[np.nan] * 8, *D1[4:]]
    assert_answered(saved(tmp_path, frame), ['told apart by "version"'], right)


@pytest.mark.parametrize("pool", [20, 40, 400])
def test_stimuli_from_a_pool_are_one_task(pool):
    random = np.random.default_rng(pool)
    drawn = np.array([random.permutation(pool)[:16] for _ in range(9)])
    shown = drawn[ALL.participant, random.integers(16, size=len(ALL))]
    study = core.load(PLAIN.assign(stimulus=[f"face{each}" for each in shown]), algorithm="D1")
    assert core.score(study).table.d.tolist() == pytest.approx(D1)


def test_limits_are_named(tmp_path):
    def tasks(count):
        return pd.concat([trials(n, 1).assign(task=f"task {n}") for n in range(count)])

    assert len(core.load(tasks(50)).measures) == 50
    for frame in (
        tasks(51),
        tasks(51).assign(
            block=lambda f: (
                f.pop("task") + "_" + f.block.map(dict(zip(["pA", "tA", "pB", "tB"], LABELS, strict=True)))
            )
        ),
    ):
        with pytest.raises(core.InputError, match="51 measures, and the limit is 50"):
            core.load(frame)
    long_names = pd.DataFrame(
        "", PLAIN.index[:400], [f"{'How much do you agree ' * 5}{n}" for n in range(1500)]
    )
    assert_answered(saved(tmp_path, PLAIN[:400].join(long_names)), [], D1[:2])


def test_those_who_took_another_task_or_none_are_not_incomplete():
    frame = PLAIN.assign(task=np.where(FIRST_FOUR, "race", "age"))
    frame = pd.concat([frame.drop(index=range(60, 200)), pd.DataFrame({"participant": [9]})]).convert_dtypes()
    scores = core.score(core.load(frame, columns={"measure": "task"}, algorithm="D1"))
    kinds = scores.of("race").reason.str.split(":").str[0].tolist()
    assert kinds == ["incomplete", "", "", "", *["took another task"] * 4, "never began"]
    assert "3 of 4 participants included" in accounting(summarise(scores.of("race")))


def test_a_skipped_training_block_is_flagged():
    table = core.score(core.load(PLAIN[(ALL.participant != 3) | (ALL.position != 5)], algorithm="D1")).table
    assert (table.query("flag_training").participant.tolist(), table.d.tolist()) == (["3"], pytest.approx(D1))


def test_the_design_shows_each_order():
    frame = in_turn(
        having("category", "key", block="position"),
        ALL[ALL.position == 4].iloc[::40][["participant"]].assign(block=4),
    )
    first, second = (blocks for _, blocks in core.design(core.load(frame)).groupby("order"))
    assert first.use.tolist() == ["single task"] * 2 + ["A", "A", "single task", "B", "B"]
    assert second.condition.iloc[2:4].tolist() == ["Insects + Good"] * 2
    assert first.trials.tolist() == [20, 20, 20, 40, 40, 20, 40]
    assert (set(first.participants), first.set_aside.tolist()) == ({4}, [0, 0, 0, 4, 0, 0, 0])


def test_a_trial_that_is_left_out_inside_a_block_is_pointed_out():
    study = core.load(PLAIN.assign(block=ALL.block.mask(ALL.index == 70, "tset")), confirm="unanswered")
    assert "1 trial stands in the middle of a scored block" in study.notes[0] and "row 71" in study.notes[0]


def test_without_accuracy_no_penalty_is_offered():
    study = core.load(having("block").drop(columns="correct"), algorithm="D1")
    assert set(core.robustness(study).table.algorithm) >= {"D1", "D2"}
    assert not {"D3", "D4", "D5", "D6"} & set(core.robustness(study).table.algorithm)


def test_a_databases_row_numbers_are_no_participants(tmp_path):
    frame = having("block").rename(columns={"participant": "wer", "block": "wo"})
    path = saved(tmp_path, frame.assign(id=np.arange(len(frame))))
    study = core.load(path, algorithm="D1", columns={"participant": "wer", "block": "wo"})
    assert core.score(study).table.d.tolist() == pytest.approx(D1)
