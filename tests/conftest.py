import compileall
import os
import shutil
import subprocess
import sys
from pathlib import Path

import footage
import pytest
from hypothesis import settings
from hypothesis.internal.conjecture import providers
from hypothesis.internal.constants_ast import Constants

from cutdown.core import store
from cutdown.models import pose_models
from cutdown.models.inventory import MODELS

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")
# Hypothesis also draws the constants of whichever modules are loaded, which depends on test order.
providers._get_local_constants = Constants

TESTS = Path(__file__).parent
SHARED = TESTS.resolve().parents[1] / "shared" / "data"
USERS_MODELS = store.models_folder()
NO_DATASETS = "needs the datasets in ../shared/data"

# `pytest -m quick` runs these files and tests, which reach every package. Keep it under a minute.
QUICK = (
    "action/pose/test_tracking.py",
    "action/test_decoding.py",
    "batch/test_done.py",
    "cli/test_commands.py::test_summarize_writes_three_files_and_only_json_to_stdout",
    "core/test_cut.py",
    "core/test_greedy.py",
    "core/test_guard.py",
    "core/test_progress.py",
    "core/test_timespec.py",
    "demo/test_made_up.py",
    "editor/test_editor_steps.py",
    "evaluation/test_summary_benchmarks.py::test_metrics_by_hand",
    "export/test_clip_folder.py",
    "export/test_documents.py",
    "export/test_rendering.py::test_only_clean_keyframes_are_copied_from",
    "finish/test_fitting.py",
    "models/test_downloads.py::test_a_model_is_fetched_once_with_its_size_stated",
    "page/test_server.py::test_a_request_needs_the_token_the_host_and_the_origin",
    "page/test_writer.py",
    "photos/test_order.py",
    "rs_sum/test_shots.py",
    "speech/test_recognition.py::test_a_loop_is_cut_off_where_it_begins",
    "speech/test_recognition.py::test_phrases_cover_the_tape_and_fit_a_short_window",
    "summary/test_editing.py::test_keep_and_skip_are_obeyed",
    "summary/test_editing.py::test_a_fixed_camera_gives_the_moments_when_something_happens",
    "test_compatibility.py::test_a_cut_is_understood_whole_and_rendered",
    "test_compatibility.py::test_the_second_reconstructor_scores_as_it_did",
    "test_quick_tier.py",
    "training/test_historical_lstm.py::test_it_equals_the_equations",
    "training/test_labelled.py",
    "video/test_boxes.py",
    "video/test_nal.py",
)


def pytest_configure():
    """Two workers fill the cores, and many tests start the command, which should not compile."""
    for threads in ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS"):
        os.environ.setdefault(threads, "1")
    compileall.compile_dir(TESTS.parent / "src", quiet=2)


def pytest_ignore_collect(collection_path, config):
    """Merely importing the other files would take a good part of the minute."""
    wanted = {TESTS / entry.partition("::")[0] for entry in QUICK}
    is_slow = collection_path.match("test_*.py") and collection_path not in wanted
    return True if is_slow and config.getoption("markexpr") == "quick" else None


def pytest_itemcollected(item):
    file = item.path.relative_to(TESTS).as_posix()
    if file in QUICK or f"{file}::{item.originalname}" in QUICK:
        item.add_marker("quick")


@pytest.fixture
def quick_tier():
    return QUICK


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    _fail_a_skip_in_ci(report)
    return report


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report(collector):
    report = yield
    _fail_a_skip_in_ci(report)
    return report


def _fail_a_skip_in_ci(report):
    """CI installs all that tests need, so there a skip means a test that has stopped testing."""
    if os.environ.get("CI") and report.skipped and not hasattr(report, "wasxfail"):
        reason = report.longrepr[2].removeprefix("Skipped: ")
        lacks_datasets = reason == NO_DATASETS and not SHARED.exists()
        if not lacks_datasets and not reason.startswith("needs a machine"):
            report.outcome = "failed"
            report.longrepr = f"CI may not skip this test: it {reason}"


@pytest.fixture(scope="session", autouse=True)
def home(tmp_path_factory):
    """Tests never write to the user's own cache, but borrow the models that are there."""
    folder = tmp_path_factory.mktemp("home")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CUTDOWN_HOME", str(folder))
        for model in MODELS:
            downloads = [USERS_MODELS / "downloads" / file.path.name for file in model.files]
            kept = [*USERS_MODELS.glob(f"{model.name}*"), *USERS_MODELS.glob(f"{model.name}/*")]
            for path in filter(Path.is_file, [*kept, *downloads]):  # a linked folder is written to
                link = store.models_folder() / path.relative_to(USERS_MODELS)
                link.parent.mkdir(parents=True, exist_ok=True)
                if not link.exists():
                    link.symlink_to(path)
        yield folder


@pytest.fixture(autouse=True)
def ordinary_priority():
    """Run as root, SVT-AV1 makes its caller a real-time thread, and its children can then hang."""
    if sys.platform == "linux" and os.sched_getscheduler(0) == os.SCHED_FIFO:
        os.sched_setscheduler(0, os.SCHED_OTHER, os.sched_param(0))


@pytest.fixture(scope="session")
def shared():
    if not SHARED.exists():
        pytest.skip(NO_DATASETS)
    return SHARED


@pytest.fixture(scope="session")
def pose(home):
    if not pose_models.installed_path().exists():
        pytest.skip(f"needs the pose models: {pose_models.OFFLINE_ROUTE}")


@pytest.fixture(scope="session")
def media(tmp_path_factory):
    return tmp_path_factory.mktemp("media")


@pytest.fixture(scope="session")
def clock_video(media):
    """20 s whose frames and sound carry their own time, with a keyframe each second."""
    return footage.write_clock(media / "clock.mp4", 20)


@pytest.fixture(scope="session")
def scenes_video(media):
    """Eight moving scenes of five seconds."""
    return footage.write_scenes(
        media / "scenes.mp4", [(footage.scene(n), 5) for n in range(8)], sound=footage.noise
    )


@pytest.fixture
def trip(scenes_video, tmp_path):
    return Path(shutil.copy(scenes_video, tmp_path / "trip.mp4"))


@pytest.fixture
def run(tmp_path):
    def run(*arguments, env=(), **options):
        command = [sys.executable, "-m", "cutdown", *map(str, arguments)]
        environment = os.environ | dict(env)
        return subprocess.run(
            command, cwd=tmp_path, env=environment, capture_output=True, text=True, **options
        )

    return run
