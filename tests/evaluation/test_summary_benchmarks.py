"""The evaluators, the dataset readers, and that no fold sees its test data."""

import inspect
import json
from dataclasses import replace
from pkgutil import resolve_name

import h5py
import numpy as np
import pytest

import cutdown
from cutdown.cli.benchmark import benchmark as command
from cutdown.evaluation import summary_methods, summary_picking
from cutdown.evaluation.benchmark import BENCHMARKS
from cutdown.evaluation.summary_authors import authors_credits, credits_at, every_variant
from cutdown.evaluation.summary_data import load_dataset, read_splits
from cutdown.evaluation.summary_luck import Luck
from cutdown.evaluation.summary_metrics import correlations, f_score
from cutdown.models.runtime import load_model
from cutdown.rs_sum.restorative import restorative_rounds, restorative_scores
from cutdown.training.summary import least_loss
from cutdown.training.summary.self_supervised import PRESETS, fit_reconstructor


@pytest.mark.parametrize("name", ["tvsum", "summe"])
def test_the_evaluator_matches_the_reference_figures(shared, name):
    scores = shared / name / "reference_scores.json"
    (table,) = cutdown.benchmark(name, shared / name, scores=scores)
    expected = [split["f_score"] for split in json.loads(scores.read_text())]
    assert [row["F"] for row in table.rows[:5]] == pytest.approx(expected, abs=1e-6)


def test_metrics_by_hand():
    summary, people = np.array([1, 1, 0, 0], bool), np.array([[1, 1, 0, 0], [0, 1, 1, 1]], bool)
    assert (f_score(summary, people, "tvsum"), f_score(summary, people, "summe")) == (70, 100)
    assert correlations(np.array([1, 2, 3]), np.array([[1, 3, 2]])) == pytest.approx((1 / 3, 0.5))
    assert correlations(np.ones(3), np.array([[1, 3, 2]])) == (0, 0)


@pytest.fixture
def standard_file(tmp_path):
    """The researchers' layout, in which people like the shots that are strong in feature 0."""
    random, path = np.random.default_rng(0), tmp_path / "eccv16_dataset_tvsum_google_pool5.h5"
    with h5py.File(path, "w") as file:
        for number in range(1, 11):
            features = np.repeat(random.random((20, 8)), 20, axis=0)
            liked = np.repeat(features[:, 0], 15) > np.sort(features[:, 0])[-61]
            starts = np.arange(0, 6000, 300)
            file.create_group(f"video_{number}").update(
                features=features, gtscore=features[:, 0], picks=np.arange(0, 6000, 15),
                change_points=np.column_stack([starts, starts + 299]), user_summary=[liked] * 3,
            )  # fmt: skip
    return path


def test_a_standard_file_end_to_end(standard_file, tmp_path, monkeypatch):
    seen = []
    fit = summary_methods.fit_reconstructor
    monkeypatch.setattr(
        summary_methods,
        "fit_reconstructor",
        lambda videos, *rest: seen.extend(videos) or fit(videos, *rest),
    )
    monkeypatch.setitem(PRESETS, "small", replace(PRESETS["small"], hidden=16, epochs=1))
    splits, scores = tmp_path / "splits.json", tmp_path / "scores.json"
    (table,) = cutdown.benchmark(
        "tvsum", standard_file, seeds=1, folds=1, save_splits=splits, save_scores=scores
    )
    rows = {row["method"]: row for row in table.rows}
    assert rows["auto"]["τ disjoint"] > 0.5 > abs(rows["random"]["τ disjoint"])
    assert rows["people"]["F disjoint"] == 100
    with h5py.File(standard_file) as file:
        tested = [
            file[key]["features"][0, 0] for key in json.loads(splits.read_text())[0]["test_keys"]
        ]
    assert len(seen) == 8
    assert not np.isclose(np.array(seen)[:, 0, :1], tested).any()
    (graded,) = cutdown.benchmark("tvsum", standard_file, scores=scores, splits=splits)
    assert graded.rows[-1]["F"] == pytest.approx(rows["auto"]["F disjoint"])
    with pytest.raises(cutdown.CutdownError, match="not on unnamed 8-wide"):
        cutdown.benchmark("tvsum", standard_file, model="rs-sum")
    splits.write_text('[{"train_keys": ["video_1"], "test_keys": ["video_1"]}]')
    with pytest.raises(cutdown.CutdownError, match="none in both"):
        cutdown.benchmark("tvsum", standard_file, splits=splits)


def test_every_row_of_the_ablation_runs_and_can_be_named(standard_file, monkeypatch):
    monkeypatch.setitem(PRESETS, "small", replace(PRESETS["small"], hidden=16, epochs=1))
    (table,) = cutdown.benchmark("tvsum", standard_file, seeds=1, folds=1, ablation=True)
    taus = {row["method"]: row.get("τ disjoint") for row in table.rows}
    assert np.isfinite([taus[name] for name in summary_methods.ABLATIONS]).all()
    assert taus["Algorithm 1, with contrast"] == pytest.approx(taus["Algorithm 1"], abs=1e-3)
    (alone,) = cutdown.benchmark("tvsum", standard_file, seeds=1, folds=1, methods=["authors: R"])
    assert alone.rows[0]["τ disjoint"] == pytest.approx(taus["authors: R"])


def test_the_authors_score_favours_a_frame_that_no_other_can_stand_for():
    random = np.random.default_rng(0)
    features = np.tile(random.random(1280), (40, 1)) + random.normal(0, 0.01, (40, 1280))
    features[17] = 5 * (random.random(1280) > 0.9)
    credits = authors_credits(load_model("rs-sum"), features, seed=0)
    assert credits.losses.argmin() == credits.rewards.argmax() == 17


def test_the_search_scores_as_algorithm_1_does_and_has_all_the_authors_variants():
    model, features = load_model("rs-sum"), np.random.default_rng(0).random((40, 1280))
    credits = credits_at(model, features, 0.85, 30)
    printed = restorative_scores(restorative_rounds(model, features, 30))
    assert credits.algorithm_1 == pytest.approx(printed)
    assert len({variant(credits).tobytes() for variant in every_variant().values()}) == 26


def test_luck_by_hand():
    """Each of two splits has one video, which scores 0 or 100 at the toss of a coin."""
    luck = Luck([np.array([[0.0, 100.0]])] * 2)
    assert luck.best_of(1, for_each_split=True).mean() == pytest.approx(50, abs=4)
    assert luck.best_of(2, for_each_split=True).mean() == pytest.approx(75, abs=4)
    assert luck.best_of(2, for_each_split=False).mean() == pytest.approx(68.75, abs=4)


@pytest.mark.parametrize("seed", range(3))
def test_more_freedom_never_makes_luck_worse(seed):
    random = np.random.default_rng(seed)
    luck = Luck([random.uniform(0, 100, (videos, 50)) for videos in random.integers(1, 6, 3)])
    for_all, for_each = (luck.best_of(9, for_each_split=each) for each in (False, True))
    assert (for_each >= for_all).all()
    assert for_all.mean() > luck.best_of(1, for_each_split=False).mean()


def test_anyones_scores_are_set_beside_the_best_of_random_tries(standard_file, tmp_path):
    scores = tmp_path / "scores.json"
    with h5py.File(standard_file) as file:
        for sign, share_as_good in ((1, 0), (-1, 1)):
            splits = [{key: (2 + sign * file[key]["gtscore"][:]).tolist()} for key in [*file][:2]]
            scores.write_text(json.dumps(splits))
            _, luck = cutdown.benchmark("tvsum", standard_file, scores=scores, tries=3)
            one, for_all, for_each = luck.rows
            assert one["F random"] < for_all["F random"] < for_each["F random"]
            assert for_each["share as good"] == pytest.approx(share_as_good, abs=0.01)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"tries": 5}, "needs `scores`"),
        *[({"tries": tries, "scores": "s.json"}, "1 to 10,000") for tries in (0, 2.5, 10**9)],
        ({"pick_on_test": True, "sweep": True}, "its own rows"),
    ],
)
def test_wrong_calls_for_luck_are_refused(tmp_path, options, message):
    with pytest.raises(cutdown.UsageError, match=message):
        cutdown.benchmark("tvsum", tmp_path, **options)


def test_rows_picked_on_test_data_are_marked_and_have_their_baseline(standard_file, monkeypatch):
    monkeypatch.setitem(PRESETS, "small", replace(PRESETS["small"], hidden=16, epochs=1))
    monkeypatch.setattr(summary_picking, "SHARES", (0.15, 0.85))
    (table,) = cutdown.benchmark("tvsum", standard_file, folds=1, pick_on_test=True)
    assert all(row["method"].startswith("INVALID") for row in table.rows)
    assert [row["tries"] for row in table.rows] == [1, 2, 2, 26, 26, 52, 52]
    for column in ("F", "F random"):
        one, shares, _, variants, _, both, _ = (row[column] for row in table.rows)
        assert one <= shares
        assert variants <= both


def test_the_epoch_of_least_loss_is_kept_and_judging_leaves_training_alone(monkeypatch):
    videos = list(np.random.default_rng(0).random((2, 30, 8), np.float32))
    recipe = replace(PRESETS["small"], hidden=16, epochs=3)
    losses, judged = iter([3.0, 1.0, 2.0]), []
    monkeypatch.setattr(
        least_loss, "masked_loss", lambda own, *_: judged.append(own) or next(losses)
    )
    model, epoch = least_loss.fit_to_least_loss(videos, videos[:1], recipe, "cpu")
    assert (model, epoch) == (judged[1], 2)
    last, _ = fit_reconstructor(videos, recipe, "cpu")
    assert judged[2].expand.weight.equal(last.expand.weight)
    assert not model.expand.weight.equal(last.expand.weight)


def test_splits_are_read_from_dsnets_yaml(standard_file, tmp_path):
    dataset, path = load_dataset("tvsum", standard_file), tmp_path / "tvsum.yml"
    text = "- test_keys:\n  - ../d/tvsum.h5/video_1\n  train_keys:\n  - ../d/{}.h5/video_2\n"
    path.write_text(text.format("tvsum"))
    assert read_splits(path, dataset) == [(["video_2"], ["video_1"])]
    for wrong, message in ((text.format("ovp"), "2 datasets"), ("- [", "YAML"), ("5", "YAML")):
        path.write_text(wrong)
        with pytest.raises(cutdown.CutdownError, match=message):
            read_splits(path, dataset)


@pytest.mark.parametrize("name", BENCHMARKS)
def test_every_benchmark_can_be_reached_with_all_its_options(name, tmp_path):
    function = resolve_name(f"cutdown.evaluation.{BENCHMARKS[name].function}")
    assert set(inspect.signature(function).parameters) <= set(inspect.signature(command).parameters)
    with pytest.raises(cutdown.CutdownError, match=tmp_path.name):  # it holds no data
        cutdown.benchmark(name, tmp_path, device="cpu")


def test_googlenet_as_a_backbone(clock_video, tmp_path):
    from safetensors.torch import save_file
    from torchvision.models import GoogLeNet

    with pytest.raises(cutdown.CutdownError, match=r"models add googlenet\.safetensors"):
        cutdown.extract_features(clock_video, tmp_path / "g.h5", backbone="googlenet")
    save_file(GoogLeNet(init_weights=False).state_dict(), tmp_path / "googlenet.safetensors")
    cutdown.add_model(tmp_path / "googlenet.safetensors")
    with h5py.File(
        cutdown.extract_features(clock_video, tmp_path / "g.h5", backbone="googlenet")
    ) as file:
        assert (file["video_1/features"].shape, file.attrs["backbone"]) == ((34, 1024), "googlenet")
