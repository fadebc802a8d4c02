"""`cutdown benchmark tvsum|summe`."""

import json
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path

import numpy as np

from cutdown.core import progress
from cutdown.core.arrays import Array
from cutdown.core.errors import CutdownError, UsageError
from cutdown.core.files import PathLike, as_path
from cutdown.core.guard import Guard
from cutdown.core.report import Cell, Table
from cutdown.evaluation.cut_grading import grade_cuts
from cutdown.evaluation.intervals import margin_95
from cutdown.evaluation.summary_data import (
    Dataset,
    Split,
    default_splits,
    load_dataset,
    read_scores,
    read_splits,
)
from cutdown.evaluation.summary_luck import Luck, check_tries, luck_table
from cutdown.evaluation.summary_methods import (
    ABLATIONS,
    METHODS,
    Contender,
    Fold,
    Trial,
    as_printed,
)
from cutdown.evaluation.summary_metrics import Grade, grade, grade_people
from cutdown.evaluation.summary_picking import picked_on_test
from cutdown.models.runtime import Device, load_model
from cutdown.training.summary.pretrain import recipe_for
from cutdown.training.summary.self_supervised import PretrainRecipe

PAPER_F = {"tvsum": 61.1, "summe": 52.0}
_SWEPT_SHARES = [percent / 100 for percent in range(5, 100, 10)]
_TAU_COLUMN = Grade._fields.index("tau")

Run = list[dict[str, Array]]
"""For each split, its test videos' scores."""


def benchmark_summaries(
    name: str,
    data: Path,
    *,
    methods: Sequence[str] = (),
    seeds: int = 3,
    folds: int | None = None,
    preset: str = "small",
    epochs: int | None = None,
    model: PathLike | None = None,
    splits: PathLike | None = None,
    scores: PathLike | None = None,
    tries: int | None = None,
    save_splits: PathLike | None = None,
    save_scores: PathLike | None = None,
    ablation: bool = False,
    sweep: bool = False,
    pick_on_test: bool = False,
    device: Device = "auto",
    force: bool = False,
) -> list[Table]:
    """Grade frame scores by the field's protocol, and users' cuts where there are videos.

    Args:
        name: "tvsum" or "summe".
        data: The dataset's `.h5` file, or its folder.
        methods: The rows to run, if not all. Any row of the ablation may be named.
        seeds: How often each random method is run.
        folds: Run only this many splits of each kind.
        preset: The recipe of the reconstructor that is trained for each split.
        epochs: Its passes over the data, if not the preset's.
        model: A reconstructor to use for every split instead.
        splits: A JSON or YAML file of splits, in place of those beside the data.
        scores: A JSON file of frame scores to grade. No method is run.
        tries: With `scores`, add a table of random scores that keep the best of so many tries.
        save_splits: Where to write the splits of the last kind.
        save_scores: Where to write `auto`'s frame scores for them.
        ablation: Add the rows behind the defaults.
        sweep: Add a table of Algorithm 1 at each masked share.
        pick_on_test: Run only RS-SUM's invalid rows, which choose on the test videos as its paper
            and code do, on the first kind of split.
        device: Where reconstructors are trained.
        force: Whether existing files are replaced.
    """
    if tries is not None:
        check_tries(tries)
        if not scores:
            raise UsageError("`tries` needs `scores`")
    if pick_on_test and any((methods, scores, save_splits, save_scores, ablation, sweep)):
        raise UsageError("`pick_on_test` has its own rows: it takes no others, and saves nothing")
    dataset, recipe = load_dataset(name, data), recipe_for(preset, epochs, seed=0)
    video_paths = [video.path for video in dataset.videos.values()]
    inputs = [dataset.path, *dataset.split_files.values(), *video_paths, model, splits, scores]
    guard = Guard(inputs, force=force)
    guard.check(save_splits, save_scores)
    if scores:
        return _grade_file(dataset, as_path(scores), as_path(splits) if splits else None, tries)

    chosen = _choose_methods(methods, ablation)
    given_model = load_model(model, "reconstructor") if model else None
    if given_model:
        given_model.require_features(dataset.features)
    kinds = {"given": read_splits(as_path(splits), dataset)} if splits else default_splits(dataset)

    def prepare(split: Split) -> Trial:
        training = [dataset.videos[key] for key in split.train_keys]
        tested = {key: dataset.videos[key] for key in split.test_keys}
        return Trial(Fold(dataset, training, recipe, device, given_model), tested)

    if pick_on_test:
        kind, all_splits = next(iter(kinds.items()))
        table = picked_on_test(dataset, [prepare(split) for split in all_splits[:folds]], kind)
        table.notes.append(_reconstructor_note(recipe, model))
        return [table]

    rows: dict[str, dict[str, Cell]] = {row: {"method": row} for row in [*chosen, "people"]}
    more_tables = []
    for kind, all_splits in kinds.items():
        used = all_splits[:folds]
        trials = [prepare(split) for split in used]
        runs = _run(chosen, trials, seeds, f"{kind} splits")
        for method, by_seed in runs.items():
            rows[method] |= _columns(kind, [_grades(dataset, run) for run in by_seed])
        rows["people"] |= _columns(kind, [_peoples_grades(dataset, trials)])
        if sweep:
            more_tables.append(_sweep(dataset, trials, kind))

    # The rest is about the last kind of split: the disjoint ones, or those that were given.
    if "auto" in chosen and all(map(_has_videos, trials)):
        pairs = [(trial.fold, list(trial.tested.values())) for trial in trials]
        more_tables.append(grade_cuts(pairs, rs_sum="rs-sum" in chosen, ablation=ablation))
    if save_splits:
        guard.write_bytes(save_splits, json.dumps([split._asdict() for split in used]).encode())
    if save_scores:
        first_run = runs["auto" if "auto" in runs else next(iter(runs))][0]
        guard.write_bytes(save_scores, json.dumps(first_run, default=np.ndarray.tolist).encode())

    notes = [
        f"{len(used)} splits of each kind. sd: over {seeds} seeds. ±: 95% interval over videos.",
        _ratings_note(dataset),
    ]
    if sweep or any(method.needs_reconstructor for method in chosen.values()):
        notes.insert(0, _reconstructor_note(recipe, model))
    if not dataset.shared_axes:
        notes.append(
            "Each video's features have their own axes: auto uses only distances within a video,\n"
            "and rs-sum cannot learn across them."
        )
    rows["paper"] = {"method": "the paper (picks on test data)", "F standard": PAPER_F[name]}
    title = f"{name}, on {dataset.features} features"
    return [Table(title, list(rows.values()), notes), *more_tables]


def _choose_methods(names: Sequence[str], ablation: bool) -> dict[str, Contender]:
    known = METHODS | ABLATIONS
    if unknown := set(names) - known.keys():
        raise UsageError(f"`methods` {min(unknown)!r} is not one of: {'; '.join(known)}")
    chosen = {name: known[name] for name in names or METHODS}
    if ablation:
        for name, method in ABLATIONS.items():
            if "rs-sum" in chosen or not method.needs_reconstructor:
                chosen[name] = method
    return chosen


def _has_videos(trial: Trial) -> bool:
    return all(video.path and video.stored_features is None for video in trial.tested.values())


def _run(
    methods: Mapping[str, Contender], trials: list[Trial], seeds: int, title: str
) -> dict[str, list[Run]]:
    """For each method, a run for each seed."""
    seed_counts = {name: seeds if method.is_random else 1 for name, method in methods.items()}
    runs: dict[str, list[Run]] = {name: [] for name in methods}
    with progress.stage(title, len(trials) * sum(seed_counts.values())) as advance:
        for name, method in methods.items():
            for seed in range(seed_counts[name]):
                run = []
                for trial in trials:
                    scorer = method.make_scorer(trial.fold, seed)
                    run.append({key: scorer(video) for key, video in trial.tested.items()})
                    advance(1)
                runs[name].append(run)
    return runs


def _grades(dataset: Dataset, run: Run) -> list[Array]:
    """For each split, a row of `Grade` for each video."""
    return [
        np.array([grade(dataset.videos[key], scores, dataset.name) for key, scores in part.items()])
        for part in run
    ]


def _peoples_grades(dataset: Dataset, trials: list[Trial]) -> list[Array]:
    return [
        np.array([grade_people(video, dataset.name) for video in trial.tested.values()])
        for trial in trials
    ]


def _split_means(by_split: list[Array]) -> Array:
    """A row of `Grade` for each split."""
    return np.array([grades.mean(axis=0) for grades in by_split])


def _columns(kind: str, by_seed: list[list[Array]]) -> dict[str, Cell]:
    """One method's cells for one kind of split, from its `_grades` for each seed."""
    seed_means = np.array([_split_means(by_split).mean(axis=0) for by_split in by_seed])
    mean = Grade(*seed_means.mean(axis=0).tolist())
    deviation = Grade(*seed_means.std(axis=0).tolist())
    video_taus = np.mean([np.concatenate(grades)[:, _TAU_COLUMN] for grades in by_seed], axis=0)
    over_seeds = f"{deviation.f:.1f}, {deviation.tau:.3f}" if len(by_seed) > 1 else None
    return {
        f"F {kind}": mean.f,
        f"τ {kind}": mean.tau,
        f"τ ± {kind}": margin_95(video_taus),
        f"ρ {kind}": mean.rho,
        f"sd F, τ {kind}": over_seeds,
    }


def _grade_file(
    dataset: Dataset, path: Path, splits: Path | None, tries: int | None
) -> list[Table]:
    run = read_scores(path, dataset)
    if splits:
        tests = [split.test_keys for split in read_splits(splits, dataset)]
        if len(run) == 1:  # one set of scores serves every split
            run *= len(tests)
        try:
            run = [{key: part[key] for key in keys} for part, keys in zip(run, tests, strict=True)]
        except (KeyError, ValueError) as error:
            raise CutdownError(f"{path}: does not score every test video of {splits}") from error
    means = _split_means(_grades(dataset, run))
    by_label = {str(number): mean for number, mean in enumerate(means, 1)}
    by_label["mean"] = means.mean(axis=0)
    rows: list[dict[str, Cell]] = []
    for label, mean in by_label.items():
        f, tau, rho = mean.tolist()
        rows.append({"split": label, "F": f, "τ": tau, "ρ": rho})
    tables = [Table(f"{path.name} on {dataset.name}", rows, [_ratings_note(dataset)])]
    if tries:
        luck = Luck.of(dataset, [list(part) for part in run])
        tables.append(luck_table(luck, tries, Grade(*by_label["mean"]).f))
    return tables


def _sweep(dataset: Dataset, trials: list[Trial], kind: str) -> Table:
    methods = {
        f"{share:.2f}": Contender(partial(as_printed, masked_share=share))
        for share in _SWEPT_SHARES
    }
    runs = _run(methods, trials, seeds=1, title="σ sweep")
    by_label = {share: _split_means(_grades(dataset, run)) for share, (run,) in runs.items()}
    by_label["best for each split (tuned on test data)"] = np.max(list(by_label.values()), axis=0)
    rows: list[dict[str, Cell]] = []
    for label, split_means in by_label.items():
        mean = Grade(*split_means.mean(axis=0).tolist())
        rows.append({"σ": label, "F": mean.f, "τ": mean.tau})
    luck = Luck.of(dataset, [list(trial.tested) for trial in trials])
    random_f = float(luck.best_of(len(methods), for_each_split=True).mean())
    rows.append({"σ": "random scores, with as many tries for each split", "F": random_f})
    return Table(f"Algorithm 1 by masked share, {kind} splits", rows)


def _reconstructor_note(recipe: PretrainRecipe, model: PathLike | None) -> str:
    if model:
        return f"The reconstructor: the model {model}, which may have seen these videos."
    return f"The reconstructor: {recipe}, masking {recipe.masked_share} of each segment."


def _ratings_note(dataset: Dataset) -> str:
    if all(video.has_own_ratings for video in dataset.videos.values()):
        return "τ and ρ are against each person's scores."
    return "τ and ρ are against people's mean score, as the file has no one's own."
