import re

import pytest
from typer.main import get_command
from typer.testing import CliRunner

from cutdown.cli.main import app

ROOT = get_command(app)


def help_of(*arguments):
    return CliRunner().invoke(app, [*arguments, "--help"]).output


def test_every_command_is_listed_once_under_a_task():
    listed = re.findall(r"^  (\w+)  ", help_of(), re.M)
    assert sorted(listed) == sorted(ROOT.commands)
    assert "Make a film:\n  edit" in help_of()


@pytest.mark.parametrize("name", ["summarize", "spot", "render"])
def test_every_option_is_listed_once_under_a_task(name):
    listed = re.findall(r"^  (?:-o, )?(--[\w-]+)", help_of(name), re.M)
    options = [flag for own in ROOT.commands[name].params for flag in own.opts if "--" in flag]
    assert sorted(listed) == sorted([*options, "--help"])
    assert "The finished film:\n  --music" in help_of(name)
