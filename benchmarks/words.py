"""Predicting 10,000 pairs, against the work that no implementation could avoid; and the page's memory."""

import sys
from collections.abc import Iterator
from functools import partial
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

from benchmarks.harness import Comparison, best_time, run_process
from core.words import Choices, WordModel, catalogue, load_model, predict_pairs
from core.words.model import Scorer

PAIRS = 10_000
WORDS_PER_CONCEPT = 5
FEW_WORDS = 200  # the hardest case, since there is little to embed
MEMORY_LIMIT_MB = 1500

# A first visit: nothing is fitted yet, and the visitor tries each set of vectors on the table.
_VISIT = """
import sys
from pathlib import Path
from streamlit.testing.v1 import AppTest
from core.importers.table import Source

app = AppTest.from_string("from pages import words; words.show()", default_timeout=600)
app.session_state["lasting_words_pairs_file"] = Source("pairs.csv", Path(sys.argv[1]).read_bytes())
for vectors in sys.argv[2:]:
    for view in ("One pair", "Many pairs"):
        app.session_state["lasting_words_vectors"] = vectors
        app.session_state["lasting_words_view"] = view
        assert not app.run().exception and not app.error and app.dataframe
"""


def random_pairs(model: WordModel, vocabulary: int | None = None) -> tuple[pd.DataFrame, list[str]]:
    """Pairs drawn from so many of the rated words, and the distinct words among them."""
    random = np.random.default_rng(0)
    rated = random.permutation(model.norms.ratings.index.to_numpy())[:vocabulary]
    drawn = random.choice(rated, (2, PAIRS, 1 + WORDS_PER_CONCEPT))
    labels = {f"label_{side}": words[:, 0] for side, words in zip("xy", drawn, strict=True)}
    lists = {
        f"words_{side}": list(map("|".join, words[:, 1:])) for side, words in zip("xy", drawn, strict=True)
    }
    return pd.DataFrame(labels | lists), pd.unique(drawn.ravel()).tolist()


def embed_and_multiply(model: WordModel, scorer: Scorer, words: list[str]) -> None:
    matrix = model.vectors.embed(words).matrix
    weights = scorer.fit.weights.astype(np.float32) if scorer.rated is None else scorer.rated.T
    for start in range(0, len(matrix), 1024):
        matrix[start : start + 1024] @ weights


def page_megabytes(pairs: pd.DataFrame, vectors: list[str]) -> float:
    with TemporaryDirectory() as cache:
        for download in catalogue.DOWNLOADS.values():
            if folder := catalogue.locate(download):
                Path(cache, download.name).symlink_to(folder)
        pairs.to_csv(table := Path(cache, "pairs.csv"), index=False)
        command = [
            "env",
            f"{catalogue.CACHE_VARIABLE}={cache}",
            sys.executable,
            "-c",
            _VISIT,
            str(table),
            *vectors,
        ]
        return run_process(command).megabytes


def run() -> Iterator[Comparison]:
    present = list(filter(catalogue.is_present, catalogue.BUILT_IN_VECTORS))
    if not present:
        print("Skipped the word benchmarks: run `dscorelab fetch spacy minilm warriner`.", file=sys.stderr)
        return
    for vectors, vocabulary in product(present, (FEW_WORDS, None)):
        model = load_model(vectors)
        pairs, words = random_pairs(model, vocabulary)
        for choices in (Choices("kernel"), Choices("ridge")):
            repeats = 2 if vectors == "minilm" else 5
            floor = partial(embed_and_multiply, model, model.scorer(choices), words)
            yield Comparison(
                f"Predict {PAIRS:,} pairs: {vectors}, {model.norms.title}, {choices.method}",
                best_time(partial(predict_pairs, model, pairs, choices), repeats),
                f"embedding its {len(words):,} words, and the matrix product",
                best_time(floor, repeats),
                at_most_times=2,
            )
    what = f"Peak memory of the words page: first fits and {PAIRS:,} pairs, {' then '.join(present)}"
    yield Comparison(
        what, page_megabytes(pairs, present), "the limit", MEMORY_LIMIT_MB, at_most_times=1, unit="MB"
    )
