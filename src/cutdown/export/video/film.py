"""Everything that is decided about a video or sound file before any of it is written."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from cutdown.core.cut import Music, Voice
from cutdown.core.errors import UsageError
from cutdown.export.caption_breaks import Caption
from cutdown.export.captions import label_captions, speech_for
from cutdown.export.chapters import chapters_with_labels
from cutdown.export.options import RenderOptions, output_tag
from cutdown.export.playlist import Piece, Rendering, unbroken, videos_of
from cutdown.export.shape import Size, footage_size, reshaped
from cutdown.export.writers import WRITTEN_SOUND_SUFFIXES


@dataclass(frozen=True)
class Film:
    path: Path
    """The name that the file will have."""
    pieces: list[Piece]
    size: Size | None
    """Before any limit on its height. None for sound alone."""
    labels: list[Caption]
    speech: list[Caption]
    options: RenderOptions
    tag: str
    """The comment that marks the file as an output."""
    chapters: Sequence[Caption] = ()
    title: str | None = None
    music: Music | None = None
    voices: Sequence[Voice] = ()

    @property
    def suffix(self) -> str:
        return self.path.suffix.lower()

    @property
    def burnt_labels(self) -> list[Caption]:
        return self.labels if self.options.burn_labels else []

    @property
    def burnt_speech(self) -> list[Caption]:
        return self.speech if self.options.captions == "burn" else []

    @property
    def has_lettering(self) -> bool:
        """Whether any text is drawn on the picture."""
        return bool(self.burnt_labels or self.burnt_speech or self.title)


def film_of(rendering: Rendering) -> Film:
    cut, pieces, options = rendering.cut, rendering.pieces, rendering.options
    size = None
    if rendering.path.suffix.lower() not in WRITTEN_SOUND_SUFFIXES:
        for video in videos_of(pieces):
            if not video.source.has_picture:
                raise UsageError(
                    f"{rendering.path}: {video.source.path.name} has no picture, so the output's "
                    f"name must end in one of {' '.join(WRITTEN_SOUND_SUFFIXES)}"
                )
        size = reshaped(footage_size(cut, pieces), options.aspect_ratio)
    return Film(
        path=rendering.path,
        pieces=unbroken(pieces),
        size=size,
        labels=label_captions(cut, pieces),
        speech=speech_for(cut, pieces, options),
        options=options,
        tag=output_tag(cut, options),
        chapters=chapters_with_labels(cut, pieces),
        title=cut.finishing.title,
        music=cut.finishing.music,
        voices=cut.voices,
    )
