import os
from collections import Counter
from pathlib import Path

import pytest
from hypothesis import settings

from tests.support import require

# Tests run side by side, where BLAS threads that wait for a core cost a hundred times the work.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")

# Files that need a browser, a server, a package index or the real word models, and the longest others.
SLOW = (
    "analysis/test_recipes.py",
    "browser/*",
    "hosting/test_image.py",
    "hosting/test_live_classes.py",
    "hosting/test_visitors.py",
    "hosting/test_wheels.py",
    "hypotheses/test_false_positives.py",
    "hypotheses/test_awkward_designs.py",
    "importers/test_bad_input.py",
    "importers/test_real_exports.py",
    "importers/test_resaved.py",
    "mapping/test_doubts.py",
    "mapping/test_random_layouts.py",
    "mixed/test_against_lme4.py",
    "models/test_hard_data.py",
    "pages/test_every_page.py",
    "pages/test_models.py",
    "pages/test_order_of_visits.py",
    "pages/test_outcomes.py",
    "pages/test_process.py",
    "process/test_inputs.py",
    "reports/test_paper.py",
    "reports/test_publication.py",
    "reports/test_report.py",
    "scoring/test_reliability.py",
    "simulation/test_planning.py",
    "words/test_real_models.py",
)

# What CI has no time for: the image's build, and long journeys through things that quicker tests cover too.
BEFORE_RELEASE = (
    "analysis/test_recipes.py",
    "browser/test_hosting.py::test_after_a_restart",
    "browser/test_hosting.py::test_behind_nginx",
    "browser/test_live_class.py::test_the_task_the_result_and_the_class_outlast_the_network",
    "browser/test_mapping.py::test_awkward_files",
    "browser/test_mapping.py::test_brief_iat",
    "browser/test_mapping.py::test_gorilla",
    "browser/test_mapping.py::test_jspsych",
    "browser/test_mapping.py::test_opensesame",
    "browser/test_models.py",
    "browser/test_outcomes.py::test_the_training_example",
    "browser/test_outcomes.py::test_a_popover",
    "browser/test_plan.py",
    "browser/test_process.py",
    "browser/test_reloading.py::test_a_tab_that_stays_away",
    "browser/test_results.py::test_a_point_of_the_algorithms_chart",
    "browser/test_results.py::test_a_participant_is_found",
    "browser/test_results.py::test_boxes_bars",
    "browser/test_uploading.py::test_choices_outlast",
    "browser/test_uploading.py::test_settings_come_along",
    "browser/test_words.py",
    "hosting/test_image.py::test_the_image_starts",
    "hosting/test_live_classes.py",
    "reports/test_publication.py::test_nothing_leaks_and_the_deposit_repeats[numbers",
)


def pytest_itemcollected(item):
    fits_word_models = "everything" in getattr(item, "fixturenames", ()) and "ridge[spacy" not in item.name
    if item.nodeid.removeprefix("tests/").startswith(BEFORE_RELEASE) or fits_word_models:
        item.add_marker("before_release")
    if any(item.path.match(f"tests/{pattern}") for pattern in SLOW):
        item.add_marker("slow")
    if item.path.match("tests/browser/*"):
        # A click can come before the page's script is ready. Only waiting in vain earns a second try.
        item.add_marker(pytest.mark.flaky(reruns=1, only_rerun=["Timeout", "with timeout"]))


def pytest_terminal_summary(terminalreporter, config):
    """One line for each thing that was missing, where pytest would print one for each test."""
    skipped = terminalreporter.stats.get("skipped", [])
    for reason, count in Counter(report.longrepr[2] for report in skipped).most_common():
        terminalreporter.line(f"{count:4} skipped: {reason.removeprefix('Skipped: ')}")
    if config.option.markexpr == "not slow":
        terminalreporter.line('These were the quick tests. Leave out -m "not slow" to run them all.')


@pytest.fixture(scope="session")
def shared():
    """The folder of real data with right answers, which is not ours to ship."""
    folder = Path(os.environ.get("DSCORELAB_REFERENCE_DATA", Path(__file__).parents[2] / "shared" / "data"))
    require(folder.is_dir(), "the reference data (set DSCORELAB_REFERENCE_DATA)")
    return folder
