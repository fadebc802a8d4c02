"""With the models in place nothing leaves the machine, and only outputs and the cache are written.

Python's audit hooks cannot see native code, such as ONNX Runtime, so system calls are traced.
"""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from conftest import missing

import cutdown

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs strace")

CREATING = "creat,mkdir,mkdirat,rename,renameat,renameat2,link,linkat,symlink,symlinkat,truncate"
CALLS = f"socket,connect,open,openat,unlink,unlinkat,{CREATING}".replace(",", ",?")
NO_FILES = ("/dev/null", "/proc/self/")


def trace(program, work, log):
    """The program's attempts to use a network, and the paths that it tries to change."""
    if not shutil.which("strace"):
        missing("strace")
    # Whether a library reports home must not be left to the variables of this machine.
    kept = ("PATH", "PYTHONPATH", "CUTDOWN_HOME", "LD_LIBRARY_PATH")
    environment = {name: os.environ[name] for name in kept if name in os.environ}
    environment |= {"HOME": str(log.parent), "HF_HUB_CACHE": constants.HF_HUB_CACHE}
    strace = ["strace", "-f", "-qq", "-y", "--seccomp-bpf", "-e", f"trace={CALLS}", "-o", log]
    subprocess.run(
        [*strace, sys.executable, "-B", "-c", program], cwd=work, env=environment, check=True
    )
    network, changed = [], set()
    for call in log.read_text(errors="replace").splitlines():
        if re.search(r" connect\(.*AF_INET", call):
            network.append(call)
        elif re.search(r"^\d+ +(?!open|socket|connect)\w+\(|O_WRONLY|O_RDWR|O_CREAT", call):
            for folder, name in re.findall(r'(?:<([^>]*)>, )?"([^"]*)"', call):
                changed.add(os.path.normpath(Path(folder or work, name)))
    return network, {path for path in changed if not path.startswith(NO_FILES)}
