"""Mixed models with crossed participants and stimuli: arrays in, arrays out.

>>> cells = tabulate(condition, participant, stimulus, normal=log_seconds)  # doctest: +SKIP
>>> result = fit(cells, Structure(fixed=(0, 1), participant=(0, 1), stimulus=(0, 0)))  # doctest: +SKIP

agrees with lme4's `lmer(y ~ 0 + condition + (0 + condition | participant) + (1 | stimulus), REML = FALSE)`,
and `binary=` with `glmer(..., family = binomial)`.
"""

from .cells import Cells, tabulate
from .checks import check_size
from .errors import Factor, Unfittable
from .fitting import fit
from .result import Contrast, Fit, RandomEffects
from .structure import Structure

__all__ = [
    "Cells",
    "Contrast",
    "Factor",
    "Fit",
    "RandomEffects",
    "Structure",
    "Unfittable",
    "check_size",
    "fit",
    "tabulate",
]
