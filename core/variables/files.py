"""Adding a file of participant variables to a study."""

from dataclasses import replace
from os import PathLike

import pandas as pd

from ..importers.exports.qualtrics import without_extra_headers
from ..importers.files.filetypes import from_frame, read_sheets
from ..importers.files.sources import open_paths
from ..importers.stack import stack
from ..study import Study
from ..table import FILE


def add_variables(study: Study, data: str | PathLike[str] | pd.DataFrame) -> Study:
    """The study with a file or a DataFrame of participant variables, to be joined by ID.

    >>> import pandas as pd
    >>> study = core.load(core.simulate(participants=20, seed=1), algorithm="D1")
    >>> ratings = pd.DataFrame({"participant": range(1, 21), "warmth": range(40, 60)})
    >>> core.participant_variables(core.add_variables(study, ratings)).numeric
    ['warmth']
    """
    table = study.table
    if isinstance(data, pd.DataFrame):
        name = f"variables {len(table.side) + 1}" if table.side else "variables"
        sheets, checksums = [from_frame(name, data, "table in memory")], {}
    else:
        sources = open_paths([data])
        sheets = [sheet for source in sources for sheet in read_sheets(source, study.settings.reading)]
        checksums = {each.name: each.digest().hex() for each in sources}
    sheets = list(map(without_extra_headers, sheets))
    sides = {
        side[FILE].cat.categories[0]: side for side in (*table.side, *(stack([each])[0] for each in sheets))
    }
    table = replace(
        table,
        side=tuple(sides.values()),
        checksums=list((dict(table.checksums) | checksums).items()),
        questions=table.questions | {name: text for each in sheets for name, text in each.questions.items()},
    )
    return replace(study, table=table)
