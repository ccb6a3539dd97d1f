"""The one error that users see."""


class InputError(Exception):
    """Something is wrong with what the user gave us: what it is, where, and how to mend it.

    The parts may quote the user's own text, so a page escapes them before showing them.
    """

    def __init__(self, problem: str, remedy: str = "", where: str = "") -> None:
        super().__init__(problem, remedy, where)
        self.problem = problem
        self.remedy = remedy
        self.where = where

    def lines(self) -> list[str]:
        """For a terminal."""
        return [str(self)]

    def __str__(self) -> str:
        place = f"{self.where}: " if self.where else ""
        return f"{place}{self.problem} {self.remedy}".strip()
