import os
import shutil
import subprocess
import sys
from pathlib import Path

import footage
import pytest
from hypothesis import settings

from cutdown.models import pose_models

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")

SHARED = Path(__file__).resolve().parents[2] / "shared" / "data"
INSTALLED_POSE_MODELS = pose_models.installed_path()


@pytest.fixture(scope="session", autouse=True)
def home(tmp_path_factory):
    """Tests never touch the user's own cache."""
    folder = tmp_path_factory.mktemp("home")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CUTDOWN_HOME", str(folder))
        yield folder


@pytest.fixture(scope="session")
def shared():
    if not SHARED.is_dir():
        pytest.skip("needs the datasets in ../shared/data")
    return SHARED


@pytest.fixture(scope="session")
def pose(home):
    if not INSTALLED_POSE_MODELS.exists():
        assert not os.environ.get("CI"), "CI must test the real pose models"
        pytest.skip(f"needs the pose models: {pose_models.OFFLINE_ROUTE}")
    pose_models.installed_path().parent.mkdir(exist_ok=True)
    shutil.copy(INSTALLED_POSE_MODELS, pose_models.installed_path())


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
