"""The command's help, with commands and options under the task that they serve."""

from collections.abc import Mapping
from typing import Any

from typer.core import TyperCommand, TyperGroup

_COMMANDS = {
    "Make a film": ("edit", "summarize", "render", "demo"),
    "Strokes and other actions": ("spot", "classify", "train"),
    "Research": ("benchmark", "features", "pretrain"),
}
_OPTIONS = {
    "What to keep": ("length", "about", "keep", "skip", "join", "photos", "footage"),
    "Strokes": ("player", "left_handed", "only", "rallies", "slow"),
    "Fixed cameras and searches": ("region", "sensitivity"),
    "Talk": (
        *("max_pause", "drop_fillers", "subtitles", "language"),
        *("speech_model", "vocabulary", "sound_track"),
    ),
    "The finished film": (
        *("music", "title", "aspect", "crop", "captions"),
        *("burn_labels", "height", "keep_loudness", "keep_location"),
    ),
    "Where it is written": ("output", "out_dir", "clips", "no_video", "force", "as_json"),
    "How the work is done": ("jobs", "ray", "device", "no_cache"),
}
_SUMMARY_COLUMNS = 80

Row = tuple[str, str]


class Commands(TyperGroup):
    def format_commands(self, ctx: Any, formatter: Any) -> None:
        rows = {
            name: (name, command.get_short_help_str(_SUMMARY_COLUMNS))
            for name, command in self.commands.items()
        }
        _write_groups(formatter, rows, _COMMANDS, "Setting up")


class GroupedOptions(TyperCommand):
    """For the commands that make a film, which have many."""

    def format_options(self, ctx: Any, formatter: Any) -> None:
        parameters = [(own, own.get_help_record(ctx)) for own in self.get_params(ctx)]
        rows = {own.name or "": row for own, row in parameters if row}
        arguments = [own.name or "" for own, _ in parameters if own.param_type_name == "argument"]
        _write_groups(formatter, rows, {"Arguments": tuple(arguments), **_OPTIONS}, "Other options")


def _write_groups(
    formatter: Any, rows: Mapping[str, Row], groups: Mapping[str, tuple[str, ...]], rest: str
) -> None:
    """Rows that are in no group come last, under the heading `rest`."""
    grouped = {name for names in groups.values() for name in names}
    others = tuple(name for name in rows if name not in grouped)
    for heading, names in {**groups, rest: others}.items():
        if own := [rows[name] for name in names if name in rows]:
            with formatter.section(heading):
                formatter.write_dl(own)
