"""Messages go to stderr, and results to stdout."""

import json
import re
import sys
from pathlib import Path

from cutdown.cli.flags import with_flags

_CONTROL_CODES = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def say(message: str) -> None:
    """A file's name or a label may hold control codes, which a terminal would obey."""
    print(_CONTROL_CODES.sub("?", with_flags(message)), file=sys.stderr)


def print_json(result: object) -> None:
    print(json.dumps(result, default=str))


def shown(path: Path) -> str:
    """A path as the user would type it."""
    return str(path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path)
