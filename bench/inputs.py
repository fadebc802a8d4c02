"""Makes the videos that the speed table is measured on. Needs the `ffmpeg` program."""

import subprocess
from pathlib import Path

import av

X264 = "-c:v libx264 -preset veryfast"
X265 = "-c:v libx265 -preset ultrafast -tag:v hvc1 -x265-params log-level=error"
HLG = "-color_primaries bt2020 -color_trc arib-std-b67 -colorspace bt2020nc -pix_fmt yuv420p10le"

# name: (picture size, seconds to encode, seconds after looping, encoder options)
RECIPES = {
    "camera-h264": ("1920:1080", 270, 270, f"{X264} -b:v 16M -g 30 -bf 0"),
    "web-h264": ("1920:1080", 270, 270, f"{X264} -b:v 8M -g 150"),
    "sparse-h264": ("1920:1080", 270, 270, f"{X264} -b:v 8M -g 300 -sc_threshold 0"),
    "camera-hevc": ("1920:1080", 270, 270, f"{X265}:open-gop=0 -b:v 16M -g 30 -bf 0"),
    "open-hevc": ("1920:1080", 270, 270, f"{X265} -b:v 8M"),
    "phone-open-hevc": ("1920:1080", 104, 104, f"{X265} -b:v 10M -g 30"),
    "unseen-h264": ("1920:1080", 180, 180, f"{X264} -b:v 16M -g 30 -bf 0"),
    "home-h264": ("1920:1080", 104, 104, f"{X264} -b:v 16M -g 30 -bf 0 -sc_threshold 0"),
    "phone-10s": ("1920:1080", 10, 10, f"{X264} -b:v 16M -g 30 -bf 0"),
    "phone-30s": ("1920:1080", 30, 30, f"{X264} -b:v 16M -g 30 -bf 0"),
    "phone-30s-hdr": ("1920:1080", 30, 30, f"{X265}:open-gop=0 {HLG} -b:v 12M -g 30"),
    "4k-hevc": ("3840:2160", 20, 120, f"{X265}:open-gop=0 -b:v 45M -g 30 -bf 0"),
    "vp9": ("1280:720", 60, 300, "-c:v libvpx-vp9 -deadline realtime -cpu-used 8 -b:v 3M -g 60"),
    "av1": ("1280:720", 60, 300, "-c:v libsvtav1 -preset 12 -b:v 3M -g 60"),
    "720p-1h": ("1280:720", 270, 3600, "-c:v libx264 -preset ultrafast -b:v 1500k -g 60"),
    **{
        f"360p-{name}": ("640:360", 270, seconds, f"{X264} -b:v 700k -g 60")
        for name, seconds in {"6m": 360, "1h": 3600, "2h": 7200, "10h": 36000}.items()
    },
}
# name: (whose size and encoder, seconds, when the picture goes still)
RALLIES = {
    "play": ("camera-h264", 60, None),
    "half-dead": ("camera-h264", 60, 30),
    "play-10s": ("camera-h264", 10, None),
    "play-4k-hevc": ("4k-hevc", 20, None),
    "play-360p-1h": ("360p-1h", 3600, None),
}


def ffmpeg(*arguments: object) -> None:
    subprocess.run(["ffmpeg", "-nostdin", "-v", "error", "-y", *map(str, arguments)], check=True)


def make_those_named(paths: list[Path], data: Path) -> None:
    for path in paths:
        if path.stem in RECIPES:
            make(path.stem, data)
        elif path.stem in RALLIES:
            make_rally(path.stem, data)


def make(name: str, data: Path) -> Path:
    """Encode the footage once, then loop its packets to the full length and add sound."""
    path = Path(f"{name}.mp4")
    if path.exists():
        return path
    size, encoded_seconds, seconds, encoder = RECIPES[name]
    sources = sorted((data / "videos").iterdir(), key=lambda source: source.suffix != ".webm")
    with_sound = sources[0]
    if name == "unseen-h264":  # footage that `summarize`'s speed was not tuned on
        rally, clips = (data / "tennis" / part for part in ("continuous", "clips"))
        sources = [*sorted(rally.glob("*.mp4")), *sorted(clips.glob("*/*.mp4"))[::6]]
    if name in ("home-h264", "phone-open-hevc"):
        sources = [data / "handheld" / "playing_ball.mp4"]
    scaled = [f"[{i}:v]scale={size},setsar=1,fps=30[v{i}];" for i in range(len(sources))]
    joined = "".join(f"[v{i}]" for i in range(len(sources)))
    graph = f"{''.join(scaled)}{joined}concat=n={len(sources)},noise=alls=3:allf=t"
    once, sound = Path("part-once.mp4"), Path("part-sound.mp4")
    inputs = [word for source in sources for word in ("-i", source)]
    encode = ["-an", "-t", encoded_seconds, "-pix_fmt", "yuv420p", *encoder.split()]
    ffmpeg(*inputs, "-filter_complex", graph, *encode, once)
    ffmpeg("-i", with_sound, "-vn", "-ar", 48000, "-ac", 2, "-c:a", "aac", sound)
    _loop([once, sound], seconds, path)
    return path


def make_rally(name: str, data: Path) -> Path:
    path, once = Path(f"{name}.mp4"), Path("part-once.mp4")
    if not path.exists():
        recipe, seconds, still_after = RALLIES[name]
        size, *_, encoder = RECIPES[recipe]
        freeze = f"trim=end={still_after},tpad=stop_mode=clone:stop=-1," if still_after else ""
        graph = f"{freeze}scale={size},fps=30,noise=alls=3:allf=t"
        rally = data / "tennis" / "continuous" / "broadcast_rally.mp4"
        ffmpeg("-i", rally, "-t", min(60, seconds), "-vf", graph, *encoder.split(), once)
        _loop([once], seconds, path)
    return path


def seconds_of(path: Path) -> float:
    with av.open(str(path)) as container:
        return container.duration / av.time_base


def _loop(parts: list[Path], seconds: float, path: Path) -> None:
    whole = Path("part-whole.mp4")
    looped = [word for part in parts for word in ("-stream_loop", -1, "-i", part)]
    ffmpeg(*looped, "-t", seconds, "-c", "copy", whole)
    whole.rename(path)
    for part in parts:
        part.unlink()
