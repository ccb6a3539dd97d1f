"""Repeat the deposited analysis: python repeat.py [FOLDER WITH THE INPUT FILES]"""

import hashlib
import io
import sys
import zipfile
from pathlib import Path

import pandas as pd
from dscorelab import core

here = Path(__file__).parent
folders = [here / "data", *map(Path, sys.argv[1:])]
present = [file for folder in folders for file in folder.rglob("*") if file.is_file()]
by_content = {(hashlib.sha256(file.read_bytes()).hexdigest(), file.name): file for file in present}

inputs = []
for line in (here / "checksums.sha256").read_text(encoding="utf-8").splitlines():
    checksum, name = line.split("  ", 1)
    if (checksum, Path(name).name) not in by_content:
        sys.exit(f"{name} is missing from {folders[-1]}, or is not the file that was analysed.")
    inputs.append(by_content[checksum, Path(name).name])

study = core.load(inputs, here / "settings.json")
zipfile.ZipFile(io.BytesIO(core.report_bytes(study, "zip"))).extractall(here / "repeated")


def scores(folder: Path) -> pd.DataFrame:
    """Without a survey's previews, which are no participants and are not among deposited trials."""
    text = pd.read_csv(folder / "scores.csv", dtype=str, keep_default_na=False)
    return pd.read_csv(io.StringIO(text[~text["reason"].str.startswith("previewed")].to_csv(index=False)))


deposited, repeated = scores(here), scores(here / "repeated")
pd.testing.assert_frame_equal(repeated, deposited, rtol=1e-10, atol=1e-12)
print(f"All {len(repeated):,} scores are the same. The repeated analysis is in {here / 'repeated'}.")
