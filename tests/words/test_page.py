"""The page without a browser: what it offers, and what it keeps to one visitor."""

import threading

import pytest
import streamlit as st

from core.errors import InputError
from core.importers.sheets import Source
from core.words import catalogue
from core.words.examples import IATS
from core.words.pairs import SIDES
from pages.hosting import capacity
from pages.words import models, setup
from tests.pages.visiting import page_app, text
from tests.support import require
from tests.words import toys


def visit(**state):
    app = page_app("words")
    for side, (name, words) in zip(SIDES, IATS["Flowers and insects"].items(), strict=True):
        state = {f"label_{side}": name, f"words_{side}": "\n".join(words)} | state
    for name, value in state.items():
        app.session_state[f"lasting_words_{name}"] = value
    assert not app.run().exception
    return app


@pytest.fixture(autouse=True)
def nothing_shared_yet():
    st.cache_resource.clear()


@pytest.fixture
def uploads():
    catalogue.own_vectors_folder().mkdir(parents=True)
    (catalogue.own_vectors_folder() / "toy.txt").write_bytes(toys.glove())
    return {"norms": "upload", "own_norms_file": Source("mine.csv", toys.NORMS.to_csv().encode())}


def test_without_vectors_each_download_is_offered_with_its_size_and_accuracy(cache):
    require(not catalogue.why_unavailable("minilm"), "ONNX Runtime")
    app = visit()
    assert [button.label for button in app.button] == ["Download, 400 MB", "Download, 90 MB"]
    assert "**.41** once you have this, and .51 with every download" in text(app)
    assert not cache.exists()


def test_a_failed_download_is_explained_and_can_be_tried_again(monkeypatch):
    def fail(name, progress):
        raise InputError("The server could not be reached.", "Try again.")

    monkeypatch.setattr(setup, "fetch", fail)
    app = visit().button[0].click().run()
    assert "could not be reached" in app.error[0].value
    offered = 1 if catalogue.why_unavailable("minilm") else 2
    assert (len(app.button), len(app.run().error)) == (offered, 0)


def test_warriners_licence_is_shown_before_its_download(uploads):
    app = visit(norms="warriner")
    assert [button.label for button in app.button] == ["Download, 4 MB"]
    assert "CC BY-NC-ND" in app.caption[-1].value.replace("\\", "")


def test_uploaded_norms_stay_with_their_visitor(uploads, cache):
    assert "The words for Flowers are higher in valence than those for Insects." in text(visit(**uploads))
    assert not (cache / "fits").exists()
    assert "Upload your norms" in visit(norms="upload").info[0].value


@pytest.mark.parametrize(
    ("state", "answer"),
    [
        ({"method": "weat"}, "two-sided permutation p = "),
        ({"label_x": "qq", "words_x": ""}, "no known word for qq"),
        (
            {"label_x": "Flowers", "words_x": "lily, daisy, tulip, rose"},
            "Flowers (X) and Flowers (Y) score the same",
        ),
        ({"words_x": "wasp\nflea\nrose"}, "the effect: rose (Insects)"),
        ({"words_x": "wasp flea moth"}, "doubtful. The words for Insects were read as one phrase"),
        ({"label_attribute_x": "Foes"}, "link Insects with Foes, and Flowers with Good: effect size d = "),
        ({"label_attribute_x": "qq", "words_attribute_x": ""}, "no known word for qq"),
        (
            {"view": "Check my stimuli", "words_attribute_x": "love", "words_attribute_y": "good"},
            "neutral: love.",
        ),
        ({"view": "Many pairs", "pairs_example": True}, "Predicted 1 of 24 pairs"),
        (
            {"view": "Validate", "iats_file": Source("iats.csv", toys.iats().to_csv().encode())},
            "mean D of 40 IATs",
        ),
    ],
)
def test_each_view_opens_with_its_answer(uploads, state, answer):
    assert answer in text(visit(**uploads, **state))


def test_a_renamed_list_loses_the_examples_words_and_keeps_the_visitors(uploads):
    app = visit(**uploads, words_y="rose\ntulip\ndaisy\norchid\nlily\napple")
    for side, name in (("x", "Coffee"), ("y", "Tea"), ("attribute_y", "Pleasant")):
        app.text_input(f"lasting_words_label_{side}").set_value(name).run()
    kept = [app.text_area(f"lasting_words_words_{side}").value.split() for side in SIDES]
    assert kept[:2] == [[], ["apple"]]
    assert [words[0] for words in kept[2:]] == ["agony", "joy"]
    # As a browser sends it, if the typing began before the box was emptied.
    typed = (
        app.text_area("lasting_words_words_x").set_value("wasp\nflea\ncockroach\nmoth\nmosquitolatte").run()
    )
    assert typed.text_area("lasting_words_words_x").value == "latte"


def test_a_visitor_who_waits_in_line_does_not_hold_up_the_fit_of_one_ahead(monkeypatch):
    monkeypatch.setattr(capacity, "QUEUE", capacity.JobQueue(1))
    lock, waiting = threading.Lock(), threading.Event()

    def fit_later():
        with models.fitting_turn(lock, lambda share, doing: waiting.set()):
            pass

    later = threading.Thread(target=fit_later, daemon=True)
    with capacity.QUEUE.turn():
        later.start()
        assert waiting.wait(30)
        assert not lock.locked()
    later.join(30)
    assert not later.is_alive()
