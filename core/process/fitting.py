"""One door to all the process models."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from types import MappingProxyType
from typing import Any, Protocol

from ..errors import InputError
from ..progress import Progress, silent
from ..settings.process import DiffusionMethod, ErrorLatencies, ProcessModel, Recoding
from ..study import Study
from . import dam, diffusion, mfrm, tree_models
from .catalogue import describe
from .guess import propose
from .result import ProcessEstimates, ProcessFit
from .roles import CategoriesOpen, parse_categories
from .sample import ProcessData, chosen_measure


class _Fitter(Protocol):
    def check(self, sample: ProcessData) -> str:
        """Raise InputError if these data cannot support the model; return what limits it, if anything."""

    def fit(self, sample: ProcessData, progress: Progress) -> ProcessEstimates: ...


_FITTERS: MappingProxyType[ProcessModel, _Fitter] = MappingProxyType(
    {
        "quad": tree_models.QUAD,
        "real": tree_models.REAL,
        "pdp": tree_models.DISSOCIATION,
        "diffusion": diffusion,
        "dam": dam,
        "mfrm": mfrm,
    }
)


@dataclass(frozen=True)
class Support:
    """Whether a study can support a model."""

    refusal: InputError | None = None
    limit: str = ""


def support(study: Study, measure: str | None = None) -> dict[ProcessModel, Support]:
    """For each model, why it would be refused or limited, without fitting it.

    Until the categories are confirmed, the answer is for those that would be proposed.
    """
    sample, found = ProcessData(study, measure), {}
    with suppress(InputError):
        try:
            _ = sample.categories
        except CategoriesOpen:
            sample.categories = propose(study, sample.measure)
    for model, fitter in _FITTERS.items():
        try:
            found[model] = Support(limit=fitter.check(sample))
        except InputError as refusal:
            found[model] = Support(refusal.with_traceback(None))
    return found


def fit_process(
    study: Study,
    model: str,
    progress: Progress = silent,
    *,
    measure: str | None = None,
    categories: str | None = None,
    group: str | None = None,
    restrictions: Mapping[ProcessModel, Sequence[str]] | None = None,
    resamples: int | None = None,
    seed: int | None = None,
    recoding: Recoding | None = None,
    diffusion_method: DiffusionMethod | None = None,
    error_latencies: ErrorLatencies | None = None,
    cut_quantiles: Sequence[float] | None = None,
) -> ProcessFit:
    """Fit "quad", "real", "pdp", "diffusion", "dam" or "mfrm" to the participants whom scoring retains.

    `measure` defaults to the first IAT, and its condition A is the compatible one.
    Quad, ReAL and DAM need `categories`, such as
    "T1=Flowers,T2=Insects,P=Good,N=Bad", unless the settings hold them or the labels are T1, T2, P and N.
    The other keywords take the place of the settings' choices; docs/process-models.md explains them.
    Data that cannot identify the model raise InputError, with the reason.

    The tree models agree with R's `psychotools::mptmodel`, the diffusion likelihood with `RWiener`, and
    the Rasch estimates with `TAM::tam.jml`. The DAM is a reconstruction with no outside check.

    >>> study = core.load(core.simulate(participants=40, seed=1), algorithm="D1")
    >>> fit = core.fit_process(study, "quad", categories="T1=Flowers,T2=Insects,P=Good,N=Bad")
    >>> list(fit.estimates["parameter"])
    ['AC1', 'AC2', 'D', 'G', 'OB']
    """
    study.check_one_task()
    description = describe(model)
    choices = study.settings.process.given(
        group=group,
        restrictions=restrictions,
        resamples=resamples,
        seed=seed,
        recoding=recoding,
        diffusion_method=diffusion_method,
        error_latencies=error_latencies,
        cut_quantiles=cut_quantiles,
    )
    if categories is not None:
        given = {chosen_measure(study, measure).name: parse_categories(categories)}
        choices = choices.replace(categories=choices.categories | given)
    study = study.with_settings(process=choices)
    sample, fitter = ProcessData(study, measure), _FITTERS[description.key]
    fitter.check(sample)
    found = fitter.fit(sample, progress)
    completed: dict[str, Any] = {
        "notes": (*found.cautions, *sample.notes(description.needs_categories), *found.notes),
        "predicted": found.predicted[["quantity", "condition", "cell", "observed", "predicted"]],
    }
    return ProcessFit(
        **vars(found) | completed,
        model=description.key,
        title=description.title,
        measure=sample.measure.name,
        names=sample.names(description.needs_categories),
        references=description.references,
        settings=study.settings,
    )
