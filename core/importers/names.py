"""What labs and programs call their columns."""

import re
from collections.abc import Iterable

# For each role, the likeliest name comes first.
_NAMES = {
    "participant": "participant participantid subject subjectid subjectnr subjectnumber subj subjid subn sub "
    "sbj pid ppid pp participantprivateid participantpublicid participantnumber participantcode respondent "
    "respondentid responseid sessionid scriptsubjectid prolificpid workerid runid userid person vp vpn "
    "soggetto partecipante id",
    "block": "block blockcode blockname blocklabel blocktype blockpairingdefinition pairing pair blocco "
    "screenid blocknum blocknumber blockid blocknr condition cond congruency compatibility phase",
    "latency": "latency rt reactiontime responsetime latencyms rtms triallatency responselatency "
    "reactiontimems responsetimems latencys rts rtsec keyresprt resprt stimulusrt stimrt targetrt",
    "correct": "correct accuracy acc corr iscorrect correctness keyrespcorr respcorr stimulusacc stimacc "
    "targetacc status",
    "error": "error errors err trialerror iserror incorrect wrong",
    "first_latency": "firstlatency latency1 firstrt rt1 rtfirst latencyfirst",
    "stimulus": "stimulus stimuli stim stimoli stimolo stimulusitem1 stimulusitem item word target trialname",
    "category": "category stimuluscategory stimcategory stimcat categorie categoria cat trialcode",
    "session": "session date time startdate starttime sessiondate sessiontime run",
    "block_number": "blocknum blocknumber blocknr",
    "attempt": "attempt attemptnumber",
    "trial": "trial trialn trialnum trialnumber trialnr trialno trlnumber trialindex trialcount",
}
_RANKED = {role: names.split() for role, names in _NAMES.items()}


def plain(name: str) -> str:
    """A name without case, spaces or punctuation: "Reaction.Time" and "reaction time" are the same."""
    return re.sub(r"[\W_]+", "", name.casefold())


class Header:
    """Finds a program's columns however they were respelt on the way: "trials.thisN", "TRIALS_THISN"."""

    def __init__(self, columns: Iterable[str]) -> None:
        self.columns = {plain(name): name for name in reversed(list(columns))}

    def find(self, *names: str) -> str | None:
        """The column with the first of these names that there is."""
        return next((self.columns[plain(name)] for name in names if plain(name) in self.columns), None)

    def present(self, *names: str) -> tuple[str, ...]:
        return tuple(found for name in names if (found := self.find(name)))

    def has(self, *names: str) -> bool:
        return len(self.present(*names)) == len(names)

    def __getitem__(self, name: str) -> str:
        return self.columns[plain(name)]


def named_like(role: str, columns: list[str]) -> list[str]:
    """The columns whose names suggest a role, likeliest first."""
    known = _RANKED[role]
    return sorted(
        (name for name in columns if plain(name) in known), key=lambda name: known.index(plain(name))
    )


def role_of(name: str) -> str | None:
    return next((role for role, known in _RANKED.items() if plain(name) in known), None)
