"""The models in use, and the one score that they give a word together."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Floats
from ..progress import Progress, part_of, silent
from .calibration import Conversion, find_line
from .choices import Choices
from .embedding import Vectors
from .model import RatingModel, Scorer
from .norms import Norms


@dataclass(frozen=True)
class Basis:
    """What some word scores are, and what they rest on."""

    method: str
    title: str
    quantity: str
    vectors: tuple[str, ...]
    norms: tuple[str, ...] = ()
    is_valence: bool = False
    neutral: float = np.nan  # the middle of the scale, where a score is a predicted rating
    norms_r2: float = np.nan
    line: Conversion | None = None  # the conversion to D, where there is one
    notes: tuple[str, ...] = ()

    @property
    def unit(self) -> str:
        return "D" if self.line else f"difference in {self.quantity}"

    @property
    def is_mean(self) -> bool:
        return max(len(self.vectors), len(self.norms)) > 1


@dataclass(frozen=True)
class WordScores:
    values: Floats  # NaN for an unknown text
    unknown_parts: Mapping[int, tuple[str, ...]]
    basis: Basis


@dataclass(frozen=True)
class WordModel:
    """Each set of vectors joined to each set of norms, the most accurate first.

    Built-in models are averaged when they predict valence by kernel ridge. Otherwise the first works alone.
    """

    members: tuple[RatingModel, ...]

    @property
    def vectors(self) -> Vectors:
        return self.members[0].vectors

    @property
    def norms(self) -> Norms:
        return self.members[0].norms

    @property
    def first(self) -> WordModel:
        return WordModel(self.members[:1])

    def score(self, texts: Sequence[str], choices: Choices, progress: Progress = silent) -> WordScores:
        """Each text's score by any method that learns from the norms."""
        weights = self._weights(choices)
        members = list(weights)
        scorers, values, embeddings = [], [], {}
        for place, member in enumerate(members):
            report = part_of(progress, place, len(members))
            scorer = member.scorer(choices if place == 0 else replace(choices, dimension=None), report)
            if member.vectors not in embeddings:
                embeddings[member.vectors] = member.vectors.embed(texts, report)
            scorers.append(scorer)
            values.append(scorer(embeddings[member.vectors], report))
        basis = _basis(members, scorers, choices.with_labels)
        first, *others = (embedding.unknown_parts for embedding in embeddings.values())
        unknown_parts = {
            row: min([parts, *(other[row] for other in others)], key=len)
            for row, parts in first.items()
            if all(row in other for other in others)
        }
        if len(members) == 1:
            return WordScores(values[0], unknown_parts, basis)
        from_neutral = np.array(values) - [[scorer.neutral] for scorer in scorers]
        shares = np.array(list(weights.values()))[:, None] * ~np.isnan(from_neutral)
        total = shares.sum(axis=0)
        mean = np.nansum(shares * from_neutral, axis=0) / np.where(total > 0, total, np.nan)
        return WordScores(basis.neutral + mean, unknown_parts, basis)

    def _weights(self, choices: Choices) -> dict[RatingModel, float]:
        """Weighting each score by its own slope to D makes every model's predicted D count equally."""
        alone = {self.members[0]: 1.0}
        if len(self.members) == 1 or choices.method not in (None, "kernel"):
            return alone
        if self.norms.dimension(choices.dimension) != self.norms.valence:
            return alone
        lines = {
            member: _line([member], [member.norms.valence or ""], "kernel", choices.with_labels)
            for member in self.members
        }
        return (
            {member: line.slope for member, line in lines.items() if line} if all(lines.values()) else alone
        )


def calibration_key(members: Sequence[RatingModel], dimensions: Sequence[str]) -> tuple[str, str]:
    """What the conversions to D call these vectors and these ratings."""
    vectors = (member.vectors.fingerprint for member in members)
    ratings = (
        member.norms.fingerprints.get(name, "") for member, name in zip(members, dimensions, strict=True)
    )
    return "+".join(dict.fromkeys(vectors)), "+".join(dict.fromkeys(ratings))


def _line(
    members: Sequence[RatingModel], dimensions: Sequence[str], method: str, with_labels: bool
) -> Conversion | None:
    return find_line(*calibration_key(members, dimensions), method, with_labels)


def _basis(members: Sequence[RatingModel], scorers: Sequence[Scorer], with_labels: bool) -> Basis:
    first = scorers[0]
    basis = Basis(
        first.method,
        first.title,
        first.quantity,
        tuple(dict.fromkeys(member.vectors.title for member in members)),
        tuple(dict.fromkeys(member.norms.title for member in members)),
        first.is_valence,
        first.neutral,
        line=_line(members, [scorer.dimension for scorer in scorers], first.method, with_labels),
    )
    if len(members) > 1:
        return replace(basis, title=f"{first.title}, mean of {len(members)} models")
    return replace(basis, norms_r2=first.fit.cross_validated_r2, notes=first.notes)
