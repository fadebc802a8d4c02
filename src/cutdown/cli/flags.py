"""Turns the keywords in the library's messages into the command's flags."""

import re

# `length`, `device="cpu"` or `force=True`, standing alone, so not within a file's name.
_KEYWORD = re.compile(r"(?<![^\s(])`([a-z][a-z_]*)(?:=([^`]+))?`(?![\w/\\]|\.\w)")
_OTHER_NAMES = {"output": "-o", "base": "--from", "methods": "--method"}


def with_flags(message: str) -> str:
    """`speech_model` becomes --speech-model, `device="cpu"` --device cpu, and so on."""
    return _KEYWORD.sub(lambda match: _flag(match[1], match[2]), message)


def _flag(keyword: str, value: str | None) -> str:
    name = keyword.replace("_", "-")
    if value == "False":
        return f"--no-{name}"
    flag = _OTHER_NAMES.get(keyword, f"--{name}")
    if value in (None, "True"):
        return flag
    unquoted = str(value).strip("\"'")
    return f"{flag} {unquoted}"
