"""Builds the folders of pictures that photo_sources.csv lists. Needs the `git` program.

python bench/gather_photos.py CLONES OUT

CLONES holds each repository as `owner+name/repo`. Of the paths that match a row's pattern at its
commit, every `stride`-th is taken. The figures leave out files of 4 MiB and more.
"""

import csv
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

from gather_speech import Commit

SOURCES = Path(__file__).with_name("photo_sources.csv")
MOST_BYTES = 4 << 20


def sources() -> list[dict[str, str]]:
    with SOURCES.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def main(clones: Path, out: Path) -> None:
    for row in sources():
        folder = out / row["name"]
        if folder.exists():
            continue
        folder.mkdir(parents=True)
        commit = Commit(clones / row["repository"].replace("/", "+") / "repo", row["commit"])
        for path in commit.paths(row["paths"])[:: int(row["stride"])]:
            with suppress(subprocess.CalledProcessError):  # a partial clone lacks large files
                if len(content := commit.read(path)) < MOST_BYTES:
                    (folder / path.replace("/", "-")).write_bytes(content)


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(*map(Path, sys.argv[1:]))
