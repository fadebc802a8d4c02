"""Music that a browser cannot play, as FLAC: it is quick to write, and can be sought exactly."""

import threading
from pathlib import Path
from tempfile import TemporaryDirectory

import av
import numpy as np

from cutdown.core.errors import CutdownError
from cutdown.video.opening import Video
from cutdown.video.sound import SoundReader

_SAMPLE_RATE = 48_000


class ConvertedMusic:
    """Each track is converted once, to a temporary file, as it may be hours long."""

    def __init__(self) -> None:
        self._folder: TemporaryDirectory[str] | None = None
        self._lock = threading.Lock()

    def of(self, track: Video) -> Path:
        with self._lock:
            self._folder = self._folder or TemporaryDirectory(ignore_cleanup_errors=True)
            path = Path(self._folder.name, f"{track.source.fingerprint}.flac")
            if not path.exists():
                draft = path.with_suffix(".draft")
                _write_flac(track, draft)
                draft.replace(path)
            return path

    def close(self) -> None:
        if self._folder:
            self._folder.cleanup()


def _write_flac(track: Video, path: Path) -> None:
    sound = track.source.main_sound
    if sound is None:
        raise CutdownError(f"{track.source.path.name}: has no sound")
    count = round(track.index.duration_seconds * _SAMPLE_RATE)
    with av.open(path, "w", "flac") as output, SoundReader(track, sound) as reader:
        stream = output.add_stream("flac", _SAMPLE_RATE, layout="stereo", format="s16")
        for block in reader.read(0, count, _SAMPLE_RATE, "stereo"):
            samples = np.ascontiguousarray(np.nan_to_num(block), np.float32)
            frame = av.AudioFrame.from_ndarray(samples, "fltp", "stereo")
            frame.sample_rate = _SAMPLE_RATE
            output.mux(stream.encode(frame))
        output.mux(stream.encode(None))
