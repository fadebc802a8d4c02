"""One entry to every benchmark."""

import inspect
from collections.abc import Callable
from pathlib import Path
from typing import Any, Literal, get_args

from cutdown.errors import CutdownError, UsageError, check_choice
from cutdown.evaluation.summary_benchmark import benchmark_summaries
from cutdown.files import PathLike
from cutdown.report import Table

Name = Literal["tvsum", "summe", "thetis", "hmdb51", "clips"]


def benchmark(name: Name, data: PathLike, **options: Any) -> list[Table]:
    """Run a benchmark. `options` are the command's own, with underscores."""
    check_choice("the benchmark", name, get_args(Name))
    run: Callable[..., list[Table]]
    if name in ("tvsum", "summe"):
        run = benchmark_summaries
    else:
        from cutdown.evaluation.action_benchmark import benchmark_actions as run
    if unknown := options.keys() - inspect.signature(run).parameters.keys():
        raise UsageError(f"--{min(unknown).replace('_', '-')} does not apply to {name}")
    if any(options.get(count, 1) < 1 for count in ("seeds", "folds")):
        raise UsageError("--seeds and --folds must be at least 1")
    if not Path(data).exists():
        raise CutdownError(f"{data}: no such file or folder")
    return run(name, Path(data), **options)
