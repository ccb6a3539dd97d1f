"""The Quad, ReAL and process-dissociation models, as the trees that are both fitted and drawn."""

from dataclasses import dataclass
from itertools import product
from types import MappingProxyType

CATEGORIES = ("T1", "T2", "P", "N")
CONDITIONS = ("compatible", "incompatible")
TRANSITIONS = ("repeat", "switch")


@dataclass(frozen=True)
class Branch:
    """A process that succeeds with the product of its factors: parameters by name, or constants."""

    factors: tuple[str | float, ...]
    succeeds: str  # what happens, in a few words; braces hold the place of a name
    fails: str
    then: Branch | bool  # True is a correct answer, False an error
    otherwise: Branch | bool


@dataclass(frozen=True)
class TreeModel:
    parameters: tuple[str, ...]
    cell_columns: tuple[str, ...]
    trees: dict[tuple[str, ...], Branch]  # by cell


def _quad_tree(condition: str, category: str) -> Branch:
    association = "AC1" if category in ("T1", "P") else "AC2"
    compatible, target = condition == "compatible", category in ("T1", "T2")
    on_positive_key = category == "P" or category == ("T1" if compatible else "T2")
    guess = Branch(("G",), "Guesses {P}’s key", "Guesses {N}’s key", on_positive_key, not on_positive_key)
    detection = ("D",), "Detected", "Not detected"
    activated: Branch | bool = compatible  # overcoming bias acts on incompatible targets only
    if target and not compatible:
        activated = Branch(*detection, Branch(("OB",), "Bias overcome", "Bias wins", True, False), False)
    return Branch((association,), "Activated", "Not activated", activated, Branch(*detection, True, guess))


def _real_tree(recoded_in: str, transition: str, category: str, condition: str) -> Branch:
    target, switch = category in ("T1", "T2"), transition == "switch"
    if target:
        positive_is_right = (category == "T1") == (condition == "compatible")
        association = "A1" if category == "T1" else "A2"
        last = Branch((association,), "Evokes {P}", "Evokes {N}", positive_is_right, not positive_is_right)
    else:
        last = Branch((0.5,), "Guesses right", "Guesses wrong", True, False)
    label = (f"L{CATEGORIES.index(category) + 1}", *["attL"] * switch)
    identification = Branch(label, "Label identified", "Not identified", True, last)
    if condition != recoded_in:
        return identification
    recoding = ("Re", *["attReC"] * target, *["attReT"] * (not switch))
    return Branch(recoding, "Recoded", "Not recoded", True, identification)


def _dissociation_tree(condition: str) -> Branch:
    compatible = condition == "compatible"
    automatic = Branch(
        ("Aut",), "Answers as in {compatible}", "Answers as in {incompatible}", compatible, not compatible
    )
    return Branch(("Ctl",), "In control", "Not in control", True, automatic)


QUAD = TreeModel(
    ("AC1", "AC2", "D", "G", "OB"),
    ("block_type", "category"),
    {cell: _quad_tree(*cell) for cell in product(CONDITIONS, CATEGORIES)},
)
# The first 16 cells are the usual model; the rest hold the people who recode the incompatible blocks.
REAL = TreeModel(
    ("Re", "A1", "A2", "L1", "L2", "L3", "L4", "attL", "attReT", "attReC"),
    ("recoded_in", "transition", "category", "block_type"),
    {cell: _real_tree(*cell) for cell in product(CONDITIONS, TRANSITIONS, CATEGORIES, CONDITIONS)},
)
DISSOCIATION = TreeModel(
    ("Ctl", "Aut"), ("block_type",), {(condition,): _dissociation_tree(condition) for condition in CONDITIONS}
)
TREE_MODELS = MappingProxyType({"quad": QUAD, "real": REAL, "pdp": DISSOCIATION})
