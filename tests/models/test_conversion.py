import subprocess
import sys
from importlib.util import find_spec

import pytest

CONVERT_AND_LOOK = """
import sys
from cutdown.models import conversion, downloads
from cutdown.models.sentences import SENTENCES

def specify(files):
    from ctranslate2 import specs
    print(specs.WhisperSpec.__name__, "torch" in sys.modules)
    raise SystemExit

downloads.fetch = lambda model: {}
conversion.open_converted(SENTENCES, specify, str)
"""


def test_converting_a_model_does_not_load_pytorch(tmp_path, monkeypatch):
    if not find_spec("torch"):
        pytest.skip("needs PyTorch")
    monkeypatch.setenv("CUTDOWN_HOME", str(tmp_path))
    printed = subprocess.check_output([sys.executable, "-c", CONVERT_AND_LOOK], text=True)
    assert printed.split() == ["WhisperSpec", "False"]
