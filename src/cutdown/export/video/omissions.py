"""Says what a source holds that an output does not."""

from cutdown.core.report import counted
from cutdown.export.playlist import Piece
from cutdown.export.video.conform import common_colour
from cutdown.export.video.film import Film
from cutdown.export.video.soundtrack import most_channels
from cutdown.export.video.text_tracks import TEXTLESS_SUFFIXES
from cutdown.video.source import CAPTIONS, DOLBY_VISION, SPHERICAL, STEREO_3D, Source

HEADER_RECORDS = frozenset({DOLBY_VISION, SPHERICAL, STEREO_3D})
"""These are in the container, where the other records are in the picture's own packets."""
# A join of many recordings gets one message for each kind of omission, and not one a file.
_MOST_NAMES = 3


def omissions_of(film: Film, *, copied: bool) -> list[str]:
    names_by_omission: dict[str, list[str]] = {}
    for video, piece in {piece.video: piece for piece in film.pieces}.items():
        source = video.source
        for omission in (*_lost_tracks(piece, film), *_lost_records(source, film, copied)):
            names_by_omission.setdefault(omission, []).append(source.path.name)
    messages = [f"{_listed(names)}: {omission}" for omission, names in names_by_omission.items()]
    if film.speech and film.suffix in TEXTLESS_SUFFIXES:
        messages.append(f"{film.path}: cannot hold captions; render an .srt or an .m4a for them")
    if film.options.captions == "burn" and not film.speech:
        messages.append(f"{film.path}: has no spoken words, so no captions are burnt in")
    return messages


def _lost_tracks(piece: Piece, film: Film) -> list[str]:
    source = piece.video.source
    left_out = list(source.other_tracks)
    # The captions stand for one subtitle track.
    subtitle_count = len(source.subtitles) - (1 if film.speech else 0)
    if subtitle_count > 0:
        left_out.append(counted(subtitle_count, "subtitle track"))
    carried = piece.played_tracks if film.size is None else source.sounds
    if others := len(source.sounds) - len(carried):
        left_out.append(counted(others, "other sound track"))
    omissions = [f"left out {', '.join(left_out)}"] if left_out else []
    too_many = {track.channels for track in carried if track.channels > most_channels(film.suffix)}
    return omissions + [f"{count} sound channels are mixed to stereo" for count in sorted(too_many)]


def _lost_records(source: Source, film: Film, copied: bool) -> list[str]:
    if film.size is None or not source.records:
        return []
    if not copied:
        # Closed captions stay with their frames, unless tone mapping or a crop makes new ones.
        is_tone_mapped = source.colour.is_hdr and not common_colour(film.pieces).is_hdr
        is_cropped = any(own.is_cropped for own in film.pieces if own.video.source is source)
        lost = source.records if is_tone_mapped or is_cropped else source.records - {CAPTIONS}
        reason = "the picture had to be re-encoded"
    elif film.suffix == ".mov":
        lost, reason = source.records & HEADER_RECORDS, "only .mp4 and .mkv can hold that"
    else:
        return []
    return [f"left out its {' and '.join(sorted(lost))}, as {reason}"] if lost else []


def _listed(names: list[str]) -> str:
    if len(names) <= _MOST_NAMES:
        return ", ".join(names)
    return f"{names[0]} and {len(names) - 1} more"
