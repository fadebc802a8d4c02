"""Makes the videos that the speed table is measured on. Needs the `ffmpeg` program."""

import subprocess
from pathlib import Path

X264 = "-c:v libx264 -preset veryfast"
X265 = "-c:v libx265 -preset ultrafast -tag:v hvc1 -x265-params log-level=error"
HLG = "-color_primaries bt2020 -color_trc arib-std-b67 -colorspace bt2020nc -pix_fmt yuv420p10le"

# name: (picture size, seconds to encode, seconds after looping, encoder options)
RECIPES = {
    "camera-h264": ("1920:1080", 270, 600, f"{X264} -b:v 16M -g 30 -bf 0"),
    "web-h264": ("1920:1080", 270, 600, f"{X264} -b:v 8M -g 150"),
    "sparse-h264": ("1920:1080", 270, 600, f"{X264} -b:v 8M -g 300 -sc_threshold 0"),
    "camera-hevc": ("1920:1080", 270, 600, f"{X265}:open-gop=0 -b:v 16M -g 30 -bf 0"),
    "open-hevc": ("1920:1080", 270, 600, f"{X265} -b:v 8M"),
    "phone-10s": ("1920:1080", 10, 10, f"{X264} -b:v 16M -g 30 -bf 0"),
    "phone-30s": ("1920:1080", 30, 30, f"{X264} -b:v 16M -g 30 -bf 0"),
    "phone-30s-hdr": ("1920:1080", 30, 30, f"{X265}:open-gop=0 {HLG} -b:v 12M -g 30"),
    "4k-hevc": ("3840:2160", 20, 120, f"{X265}:open-gop=0 -b:v 45M -g 30 -bf 0"),
    "vp9": ("1280:720", 60, 300, "-c:v libvpx-vp9 -deadline realtime -cpu-used 8 -b:v 3M -g 60"),
    "av1": ("1280:720", 60, 300, "-c:v libsvtav1 -preset 12 -b:v 3M -g 60"),
    **{
        f"360p-{name}": ("640:360", 270, seconds, f"{X264} -b:v 700k -g 60")
        for name, seconds in {"6m": 360, "1h": 3600, "2h": 7200, "10h": 36000}.items()
    },
}


def ffmpeg(*arguments: object) -> None:
    subprocess.run(["ffmpeg", "-nostdin", "-v", "error", "-y", *map(str, arguments)], check=True)


def make(name: str, footage: Path, folder: Path) -> Path:
    """Encode the footage once, then loop its packets to the full length and add sound."""
    path = folder / f"{name}.mp4"
    if path.exists():
        return path
    folder.mkdir(parents=True, exist_ok=True)
    size, encoded_seconds, seconds, encoder = RECIPES[name]
    sources = sorted(footage.iterdir(), key=lambda source: source.suffix != ".webm")
    scaled = [f"[{i}:v]scale={size},setsar=1,fps=30[v{i}];" for i in range(len(sources))]
    joined = "".join(f"[v{i}]" for i in range(len(sources)))
    graph = f"{''.join(scaled)}{joined}concat=n={len(sources)},noise=alls=3:allf=t"
    once, sound, whole = (folder / f"part-{part}.mp4" for part in ("once", "sound", "whole"))
    inputs = [word for source in sources for word in ("-i", source)]
    encode = ["-an", "-t", encoded_seconds, "-pix_fmt", "yuv420p", *encoder.split()]
    ffmpeg(*inputs, "-filter_complex", graph, *encode, once)
    ffmpeg("-i", sources[0], "-vn", "-ar", 48000, "-ac", 2, "-c:a", "aac", sound)
    loop = ["-stream_loop", -1, "-i"]
    ffmpeg(*loop, once, *loop, sound, "-t", seconds, "-c", "copy", whole)
    once.unlink()
    sound.unlink()
    return whole.rename(path)


def make_tennis(name: str, rally: Path, folder: Path) -> Path:
    """60 s of the rally as a camera's 1080p30; in `half-dead`, the second half is still."""
    path = folder / f"{name}.mp4"
    if not path.exists():
        freeze = "trim=end=30,tpad=stop_mode=clone:stop_duration=30," * (name == "half-dead")
        graph = f"{freeze}scale=1920:1080,fps=30,noise=alls=3:allf=t"
        ffmpeg(
            "-i",
            rally,
            "-t",
            60,
            "-vf",
            graph,
            *RECIPES["camera-h264"][3].split(),
            folder / "part.mp4",
        )
        (folder / "part.mp4").rename(path)
    return path
