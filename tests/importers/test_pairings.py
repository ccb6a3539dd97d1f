"""Project Implicit and MinnoJS, whose blocks are known by their pairing."""

import random

import pytest

from tests.importers import exports
from tests.importers.checks import assert_scores, categories, scores
from tests.importers.exports import minno_log, project_implicit, qualtrics
from tests.scoring import by_hand

# Project Implicit does not say which pairing is compatible, and Flowers/Bad comes first in the alphabet.
ALPHABETICAL = -1


def test_project_implicit_is_scored_by_pairing_whatever_the_sides_and_numbers(load, eight):
    rows = project_implicit(eight[:4]) + project_implicit(eight[4:], first_block=1)[1:]
    study = load({"iat.txt": exports.as_csv(rows, delimiter="\t")})
    assert study.measure().a.name == "Flowers/Bad & Insects/Good"
    assert_scores(study, eight, sign=ALPHABETICAL)
    assert categories(study) == {
        (f"{name.lower()}{at}", name) for name in exports.CATEGORIES for at in range(5)
    }


def test_shuffled_doubled_and_null_rows(load, eight):
    header, *rows = project_implicit(eight)
    rows += [*rows[50:60], [*rows[60][:5], 99, "null", "null", "null", "null", 1]]
    random.Random(1).shuffle(rows)
    study = load([header, *rows])
    assert_scores(study, eight, sign=ALPHABETICAL)
    assert study.row_counts["not trials (duplicate is yes)"] == 10


def test_each_task_is_a_measure(load, eight):
    others = exports.people(4, seed=2)
    study = load(project_implicit(eight) + project_implicit(others, "again")[1:])
    assert_scores(study, eight, "flowers", sign=ALPHABETICAL)
    assert_scores(study, others, "again", sign=ALPHABETICAL)


@pytest.mark.parametrize("blocks", [None, "3,4,6,7"])
def test_minno_files_alone(load, eight, blocks):
    study = load({f"{person.number}.csv": minno_log(person).encode() for person in eight}, blocks=blocks)
    assert_scores(study, eight)
    assert list(scores(study)["d_software"]) == [round(-person.d(), 2) for person in eight]
    assert "opposite" in study.table.tool_note


@pytest.mark.parametrize(
    "saved",
    [
        str,
        lambda log: log.replace('"', '""'),
        lambda log: log.replace("\n", " "),
        lambda log: log.replace("\n", "\r\n"),
    ],
    ids=["as written", "quotes doubled", "line breaks removed", "CRLF"],
)
def test_minno_inside_qualtrics(load, eight, saved):
    logs = [saved(minno_log(person)) for person in eight]
    logs[0], logs[1] = "", logs[1][: logs[1].rindex("sort")]
    study = load(qualtrics(eight, {"Q1": ("IAT", logs)}))
    assert study.table.software == "Qualtrics with MinnoJS"
    assert_scores(study, eight[2:], name="R_{}")
    assert scores(study).loc[["R_1", "R_2"], "reason"].str.split(":").str[0].tolist() == [
        "never began",
        "incomplete",
    ]
    assert any("R_2, Q1" in note for note in study.notes)


def test_each_minno_question_is_a_measure(load, eight):
    again = exports.people(8, seed=2)
    questions = {name: ("", list(map(minno_log, who))) for name, who in (("pre", eight), ("post", again))}
    study = load(qualtrics(eight, questions))
    assert_scores(study, eight, "pre", name="R_{}")
    assert_scores(study, again, "post", name="R_{}")


def log_without_comp(blocks):
    """As some scripts write it: an empty cell more than the header has, but not in the closing row."""
    rows = [["block", "trial", "cond", "type", "cat", "stim", "resp", "err", "rt", "fb"]]
    for number, cond, trials in blocks:
        rows += [
            [number, 1, cond, "sort", t.category, t.word, "left", int(not t.correct), t.ms, "", ""]
            for t in trials
        ]
    return exports.as_csv([*rows, [9, 999, "end", *[""] * 7]]).decode()


@pytest.mark.parametrize("in_survey", [True, False])
def test_minno_single_target_iat(load, eight, in_survey):
    def log(person):
        conds = {True: "Bad,Good/Tea", False: "Tea/Bad,Good"}
        combined = [(at, conds[person.is_compatible(at)], person.blocks[at]) for at in (3, 6)]
        return log_without_comp([(1, "Bad,Good", person.blocks[1]), *combined])

    files = {f"R_{person.number}.csv": log(person).encode() for person in eight}
    study = load(qualtrics(eight, {"Q1": ("", list(map(log, eight)))}) if in_survey else files)
    assert (study.measure().kind, study.measure().a.name) == ("sciat", "Good/Tea")
    assert_scores(study, eight, name="R_{}", pairs=[(3, 6)])


def test_minno_brief_iat_drops_only_its_marked_warm_up(load, eight):
    def log(person):
        blocks = [(1, "practiceBlock", person.blocks[0])]
        for number, at in enumerate((2, 5, 3, 6), start=2):
            cond = "Flowers/Good" if person.is_compatible(at) else "Insects/Good"
            blocks += [(number, f"{cond}_practice", person.blocks[1][:4]), (number, cond, person.blocks[at])]
        return log_without_comp(blocks)

    study = load(qualtrics(eight, {"Q1": ("", list(map(log, eight)))}))
    assert study.measure().kind == "biat"
    assert_scores(study, eight, name="R_{}")


@pytest.mark.parametrize(
    ("conds", "compared"),
    [
        (["Ants/Good", "Bees/Good", "Cats/Good"], [(0, 1), (0, 2), (1, 2)]),
        (["Ants/Good", "Bees/Good", "Ants/Bad", "Bees/Bad"], [(2, 3), (0, 1)]),
    ],
    ids=["three categories", "both attributes"],
)
def test_minno_brief_iats_are_scored_by_their_pairings(load, conds, compared):
    rounds = [[person.blocks[2] for person in exports.people(len(conds), seed)] for seed in (1, 2)]
    shown = [(cond, trials) for own in rounds for cond, trials in zip(conds, own, strict=True)]
    blocks = [
        part
        for number, (cond, trials) in enumerate(shown, start=2)
        for part in ((number, f"{cond}_practice", trials[:4]), (number, cond, trials[4:]))
    ]
    study = load({"1.csv": log_without_comp(blocks).encode()}, algorithm=None)
    theirs = [
        by_hand.nosek([[[(t.ms, t.correct) for t in own[at]] for at in pair] for own in rounds])
        for pair in compared
    ]
    assert [scores(study, each.name)["d"].item() for each in study.measures] == pytest.approx(theirs)


def test_the_race_iats_two_wordings_are_one_measure(load, eight):
    def worded(people, black, white):
        text = exports.as_csv(project_implicit(people)).decode()
        return text.replace("Flowers", white).replace("Insects", black).encode()

    files = {
        "a.csv": worded(eight[:3], "Black people", "White people"),
        "b.csv": worded(eight[3:], "African Americans", "European Americans"),
    }
    assert_scores(load(files), eight)


def test_minno_through_data_pipe(load, eight):
    header = (
        "data.block,trial_id,data.condition,data.parcel,name,stimuli,media,responseHandle,data.score,latency"
    )
    logs = {person.number: minno_log(person).splitlines()[1:-1] for person in eight}
    files = {
        f"iat_{number}.csv": "\n".join(
            [f"{header},sessionId", *(f"{row[:-3]},{number}" for row in rows)]
        ).encode()
        for number, rows in logs.items()
    }
    study = load(files)
    assert study.table.software == "MinnoJS"
    assert_scores(study, eight, sign=ALPHABETICAL)
