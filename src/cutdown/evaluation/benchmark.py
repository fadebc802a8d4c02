"""One entry to every benchmark. A new benchmark is one module, and one row of `BENCHMARKS`."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from pkgutil import resolve_name
from typing import Any

from cutdown.core.errors import CutdownError, UsageError, check_choice
from cutdown.core.files import PathLike, as_path
from cutdown.core.progress import ProgressCallback, reporting
from cutdown.core.report import Table


@dataclass(frozen=True)
class Benchmark:
    function: str
    """`module:function` in this package, imported on use. It takes the path of the data, then
    options as keywords, and returns tables. One that serves several rows takes `name` too."""
    measures: str
    """A few words for the command's help."""


BENCHMARKS = {
    "tvsum": Benchmark("summary_benchmark:benchmark_summaries", "summaries of edited video"),
    "summe": Benchmark("summary_benchmark:benchmark_summaries", "summaries, from SumMe's features"),
    "thetis": Benchmark("action_benchmark:benchmark_actions", "naming tennis strokes"),
    "hmdb51": Benchmark("action_benchmark:benchmark_actions", "naming everyday actions"),
    "clips": Benchmark("action_benchmark:benchmark_actions", "naming your own labelled clips"),
    "handheld": Benchmark("handheld_benchmark:benchmark_handheld", "home video, by its cuts"),
    "rallies": Benchmark("action_rallies:benchmark_rallies", "finding both players' strokes"),
    "search": Benchmark("search_benchmark:benchmark_search", "searching TVSum's pictures"),
    "qmsum": Benchmark("search_speech:benchmark_qmsum", "searching what is said in meetings"),
    "ami": Benchmark("talk_benchmark:benchmark_ami", "meetings, by what is said"),
    "vcsum": Benchmark("talk_benchmark:benchmark_vcsum", "Chinese meetings, by what is said"),
    "vtssum": Benchmark("talk_benchmark:benchmark_vtssum", "lectures, by what is said"),
    "fixed": Benchmark("fixed_benchmark:benchmark_fixed", "events in front of fixed cameras"),
}


def benchmark(
    name: str, data: PathLike, *, progress: ProgressCallback | None = None, **options: Any
) -> list[Table]:
    """Measure Cutdown on a dataset, beside the trivial baselines.

    Args:
        name: Which benchmark; `cutdown benchmark --help` lists them.
        data: The dataset's folder or file.
        progress: Told how far the work has come; it may cancel.
        **options: The command's own options, with underscores. `--method` is `methods`, a list.

    Returns:
        The tables of results.
    """
    check_choice("the benchmark", name, BENCHMARKS)
    run: Callable[..., list[Table]] = resolve_name(f"{__package__}.{BENCHMARKS[name].function}")
    accepted = inspect.signature(run).parameters.keys()
    if unknown := options.keys() - accepted:
        raise UsageError(f"`{min(unknown)}` does not apply to {name}")
    for count in ("seeds", "folds", "epochs"):
        if options.get(count) is not None and options[count] < 1:
            raise UsageError(f"`{count}` must be at least 1")
    path = as_path(data)
    if not path.exists():
        raise CutdownError(f"{data}: no such file or folder")
    if "name" in accepted:
        options["name"] = name
    with reporting(progress):
        return run(data=path, **options)
