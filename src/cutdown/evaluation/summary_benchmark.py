"""`cutdown benchmark tvsum|summe`."""

import json
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import numpy as np

from cutdown import progress
from cutdown.arrays import Array
from cutdown.errors import CutdownError, UsageError
from cutdown.evaluation.cut_grading import grade_cuts
from cutdown.evaluation.summary_data import (
    Dataset,
    Split,
    default_splits,
    load_dataset,
    read_scores,
    read_splits,
)
from cutdown.evaluation.summary_methods import ABLATIONS, METHODS, Fold, Methods, rs_sum
from cutdown.evaluation.summary_metrics import grade, grade_people
from cutdown.files import PathLike, atomic, check_outputs
from cutdown.models.runtime import Device, load_model
from cutdown.report import Cell, Table
from cutdown.training.summary.pretrain import recipe_for

PAPER_F = {"tvsum": 61.1, "summe": 52.0}
_SWEEP = [share / 100 for share in range(5, 100, 10)]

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
    save_splits: PathLike | None = None,
    save_scores: PathLike | None = None,
    ablation: bool = False,
    sweep: bool = False,
    device: Device = "auto",
    force: bool = False,
) -> list[Table]:
    dataset, recipe = load_dataset(name, data), recipe_for(preset, epochs, 0)
    check_outputs([Path(path) for path in (save_splits, save_scores) if path], force=force)
    if scores:
        return [_grade_file(dataset, Path(scores), Path(splits) if splits else None)]
    if unknown := set(methods) - METHODS.keys():
        raise UsageError(f"--method {min(unknown)!r} is not one of: {', '.join(METHODS)}")
    given = load_model(model, "reconstructor") if model else None
    if given:
        given.require_features(dataset.features)
    families = {"given": read_splits(Path(splits), dataset)} if splits else default_splits(dataset)
    chosen = {method: METHODS[method] for method in methods or METHODS}
    with_rs_sum = "rs-sum" in chosen
    if ablation:
        chosen |= {method: how for method, how in ABLATIONS.items() if with_rs_sum or not how[1]}
    rows: dict[str, dict[str, Cell]] = {m: {"method": m} for m in [*chosen, "people"]}
    extras = []
    for family, all_splits in families.items():
        used = all_splits[:folds]
        fitted = [
            Fold(dataset, [dataset.videos[k] for k in train], recipe, device, given)
            for train, _ in used
        ]
        runs = _run(chosen, fitted, used, seeds, f"{family} splits")
        for method, by_seed in runs.items():
            rows[method] |= _columns(family, [_grades(dataset, run) for run in by_seed])
        people = [
            np.array([grade_people(dataset.videos[k], name) for k in test]) for _, test in used
        ]
        rows["people"] |= _columns(family, [people])
        if sweep:
            extras.append(_sweep(dataset, fitted, used, family))
    tested = [[dataset.videos[key] for key in test] for _, test in used]
    if "auto" in chosen and all(v.path and v.stored_features is None for t in tested for v in t):
        extras.append(
            grade_cuts(
                list(zip(fitted, tested, strict=True)), rs_sum=with_rs_sum, ablation=ablation
            )
        )
    _save(save_splits, [{"train_keys": train, "test_keys": test} for train, test in used])
    best = runs.get("auto", next(iter(runs.values())))[0]
    _save(save_scores, [{key: own.tolist() for key, own in part.items()} for part in best])
    notes = [
        f"rs-sum: {f'the model {model}, which may have seen these videos' if given else recipe}.",
        f"{len(used)} splits of each kind. sd: over {seeds} seeds. ±: 95% interval over videos.",
        *_caveats(dataset),
    ]
    paper: dict[str, Cell] = {
        "method": "the paper (picks on test data)",
        "F standard": PAPER_F[name],
    }
    return [
        Table(f"{name}, on {dataset.features} features", [*rows.values(), paper], notes),
        *extras,
    ]


def _run(
    methods: Methods, folds: list[Fold], splits: list[Split], seeds: int, title: str
) -> dict[str, list[Run]]:
    runs: dict[str, list[Run]] = {
        name: [[] for _ in range(seeds if seeded else 1)] for name, (_, seeded) in methods.items()
    }
    with progress.stage(title, len(folds) * sum(map(len, runs.values()))) as advance:
        for name, by_seed in runs.items():
            for seed, run in enumerate(by_seed):
                for fold, (_, test) in zip(folds, splits, strict=True):
                    scorer = methods[name][0](fold, seed)
                    run.append({key: scorer(fold.dataset.videos[key]) for key in test})
                    advance(1)
    return runs


def _grades(dataset: Dataset, run: Run) -> list[Array]:
    """For each split, videos × (F, τ, ρ)."""
    return [
        np.array([grade(dataset.videos[k], s, dataset.name) for k, s in part.items()])
        for part in run
    ]


def _columns(family: str, by_seed: list[list[Array]]) -> dict[str, Cell]:
    means = np.array(
        [np.mean([split.mean(axis=0) for split in grades], axis=0) for grades in by_seed]
    )
    taus = np.mean([np.concatenate(grades)[:, 1] for grades in by_seed], axis=0)
    (f, tau, rho), spread = means.mean(axis=0).tolist(), means.std(axis=0)
    return {
        f"F {family}": f,
        f"τ {family}": tau,
        f"τ ± {family}": float(1.96 * taus.std() / len(taus) ** 0.5),
        f"ρ {family}": rho,
        f"sd F, τ {family}": f"{spread[0]:.1f}, {spread[1]:.3f}" if len(by_seed) > 1 else None,
    }


def _grade_file(dataset: Dataset, path: Path, splits: Path | None) -> Table:
    run = read_scores(path, dataset)
    if splits:
        tests = [test for _, test in read_splits(splits, dataset)]
        try:
            parts = run * len(tests) if len(run) == 1 else run
            run = [
                {key: part[key] for key in test} for part, test in zip(parts, tests, strict=True)
            ]
        except (KeyError, ValueError) as error:
            raise CutdownError(f"{path}: does not score every test video of {splits}") from error
    means = [grades.mean(axis=0) for grades in _grades(dataset, run)]
    labelled = [
        *((str(n), own) for n, own in enumerate(means, 1)),
        ("mean", np.mean(means, axis=0)),
    ]
    rows: list[dict[str, Cell]] = [
        {"split": n, **dict(zip("Fτρ", own.tolist(), strict=True))} for n, own in labelled
    ]
    return Table(f"{path.name} on {dataset.name}", rows, _caveats(dataset)[:1])


def _sweep(dataset: Dataset, folds: list[Fold], splits: list[Split], family: str) -> Table:
    methods: Methods = {
        f"{share:.2f}": (partial(rs_sum, masked_share=share), False) for share in _SWEEP
    }
    runs = _run(methods, folds, splits, 1, "σ sweep")
    grades = np.array(
        [[split.mean(axis=0) for split in _grades(dataset, run)] for (run,) in runs.values()]
    )
    means = [*grades.mean(axis=1).tolist(), grades.max(axis=0).mean(axis=0).tolist()]
    names = [*methods, "best for each split (tuned on test data)"]
    rows: list[dict[str, Cell]] = [
        {"σ": n, "F": own[0], "τ": own[1]} for n, own in zip(names, means, strict=True)
    ]
    return Table(f"rs-sum by masked share, {family} splits", rows)


def _caveats(dataset: Dataset) -> list[str]:
    own_ratings = all(len(video.ratings) > 1 for video in dataset.videos.values())
    against = (
        "each person's scores"
        if own_ratings
        else "people's mean score, as the file has no one's own"
    )
    per_video = (
        "Each video's features have their own axes: auto uses only distances within a video,\n"
        "and rs-sum cannot learn across them."
    )
    return [f"τ and ρ are against {against}.", *[per_video] * (not dataset.shared_axes)]


def _save(path: PathLike | None, data: object) -> None:
    if path:
        with atomic(Path(path)) as draft:
            draft.write_text(json.dumps(data), encoding="utf-8")
