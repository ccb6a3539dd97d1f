"""DscoreLab from Python.

    from dscorelab import core

    study = core.load("trials.csv", blocks=["pA", "tA", "pB", "tB"], algorithm="D4")
    core.score(study).table

Each name is imported when it is first used, so that importing this package costs nothing.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .errors import InputError as InputError
    from .loading import load as load
    from .mapping.design import design as design
    from .models import fit_models as fit_models
    from .outcomes.analysis import analyse_outcomes as analyse_outcomes
    from .outcomes.robustness import robustness as robustness
    from .process import fit_process as fit_process
    from .reports.report import report_bytes as report_bytes
    from .scoring import cleaned_trials as cleaned_trials
    from .scoring import score as score
    from .scoring.precision import intervals as intervals
    from .scoring.reliability import reliability_table as reliability_table
    from .scoring.reliability import split_half as split_half
    from .scoring.retest import retest as retest
    from .settings import Settings as Settings
    from .simulation import simulate as simulate
    from .simulation.planning import plan_study as plan_study
    from .simulation.plans import StudyPlan as StudyPlan
    from .variables import add_variables as add_variables
    from .variables import participant_variables as participant_variables
    from .words import predict as predict

_HOMES = {
    "InputError": "errors",
    "Settings": "settings",
    "load": "loading",
    "design": "mapping.design",
    "score": "scoring",
    "cleaned_trials": "scoring",
    "split_half": "scoring.reliability",
    "reliability_table": "scoring.reliability",
    "retest": "scoring.retest",
    "intervals": "scoring.precision",
    "participant_variables": "variables",
    "add_variables": "variables",
    "analyse_outcomes": "outcomes.analysis",
    "robustness": "outcomes.robustness",
    "report_bytes": "reports.report",
    "plan_study": "simulation.planning",
    "StudyPlan": "simulation.plans",
    "fit_models": "models",
    "fit_process": "process",
    "predict": "words",
    "simulate": "simulation",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f".{_HOMES[name]}", __name__), name)
