"""The words that weaken a predicted effect, and the lists that put it in doubt."""

import numpy as np
import pandas as pd

from ..arrays import Flags, Floats, Ints
from ..text import shortened
from .pairs import ConceptWords, list_names

WEAK = 0.5  # a word with less pull is nearer to the middle than to its own list
_RUN_ON_WORDS = 3


def pulls(uses: ConceptWords, scores: Floats, means: Floats, pleasant: Ints, neutral: float) -> Floats:
    """Where each word lies: 1 at its list's mean, 0 midway to the opposite list, and less beyond that.

    Good and Bad, whose side `pleasant` gives, have a direction of their own, and are measured from `neutral`.
    """
    middle, reach = (means[1::2] + means[::2]) / 2, (means[1::2] - means[::2]) / 2
    if len(reach) == 2:
        reach[1] = np.where(pleasant == 0, reach[1], pleasant * np.abs(reach[1]))
        middle[1] = np.where((pleasant == 0) | np.isnan(neutral), middle[1], neutral)
    reach[np.abs(reach) < 1e-9] = np.nan
    own_reach = np.stack([-reach, reach], axis=1).ravel()
    return np.asarray((scores - middle.repeat(2, axis=0).ravel()[uses.concept]) / own_reach[uses.concept])


def doubts(uses: ConceptWords, unfamiliar: Flags) -> pd.Series[str]:
    """A sentence for each pair whose words the models may have misread."""
    entries, stimuli = uses.sums(np.ones(len(uses.word))), uses.sums(~uses.is_label)
    foreign = (2 * uses.sums(unfamiliar) >= entries) & (entries > 0)
    is_long = np.array([text.count(" ") + 1 >= _RUN_ON_WORDS for text in uses.distinct], bool)
    run_on = (stimuli == 1) & (uses.sums(is_long[uses.word] & ~uses.is_label) == 1)
    found = {}
    for pair in np.flatnonzero((foreign | run_on).any(axis=0)).tolist():
        names = [shortened(name) for name in list_names(uses, pair)]
        found[pair] = " ".join(
            sentence.format(" and ".join(names[side] for side in np.flatnonzero(lists[:, pair])))
            for lists, sentence in (
                (foreign, "Half or more of the words for {} are not in the English dictionary."),
                (run_on, "The words for {} were read as one phrase, since nothing separates them."),
            )
            if lists[:, pair].any()
        )
    return pd.Series(found, dtype="str")
