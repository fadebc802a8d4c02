"""Options that several commands share."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

Videos = Annotated[
    list[Path], Argument(help="Files, folders or patterns.", metavar="VIDEO...", show_default=False)
]
Output = Annotated[
    Path | None, Option("-o", "--output", help="The video; the cut file and page follow its stem.")
]
OutDir = Annotated[Path | None, Option(help="Write here, not beside each source.")]
Jobs = Annotated[
    int | None, Option(help="Videos to work on at once.  [default: one a core, if memory allows]")
]
Ray = Annotated[
    str | None, Option(metavar="[ADDRESS]", help="Run on a Ray cluster, or on a local one.")
]
NoVideo = Annotated[bool, Option("--no-video", help="Write only the cut file and the page.")]
Height = Annotated[int | None, Option(help="Re-encode no taller than this, for a small copy.")]
BurnLabels = Annotated[bool, Option("--burn-labels", help="Draw labels on the picture.")]
KeepLocation = Annotated[
    bool, Option("--keep-location", help="Copy the GPS location into the video.")
]
Aspect = Annotated[
    str | None,
    Option(
        metavar="W:H", help="The shape: 9:16, 1:1, 16:9. A blurred fill takes the place of bars."
    ),
]
Crop = Annotated[
    bool,
    Option("--crop", help="Fill the shape by following the subject, where that loses nothing."),
]
Music = Annotated[
    Path | None, Option(metavar="FILE", help="Play this under the film, and cut on its beats.")
]
Title = Annotated[str | None, Option(metavar="TEXT", help="Set this over the opening.")]
Captions = Annotated[
    Literal["track", "burn", "none"],
    Option(help="Spoken words: as a subtitle track, burnt into the picture, or left out."),
]
KeepLoudness = Annotated[
    bool, Option("--keep-loudness", help="Leave joined recordings as loud as each was.")
]
Force = Annotated[bool, Option("--force", help="Replace outputs that exist, but never an input.")]
AsJson = Annotated[bool, Option("--json", help="Print the result as JSON, and nothing else.")]
NoCache = Annotated[bool, Option("--no-cache", help="Ignore cached features.")]
Device = Annotated[Literal["auto", "cpu", "cuda"], Option(help="Where networks run.")]
ActionModel = Annotated[
    Path | None, Option(help="A model from `cutdown train`.  [default: tennis]")
]
LeftHanded = Annotated[bool, Option("--left-handed", help="The player is left-handed.")]
Player = Annotated[Literal["near", "far", "left", "right"], Option(help="Whom to follow.")]
ModelOutput = Annotated[Path, Option("-o", "--output", help="The model file (.onnx).")]
Backbone = Annotated[str, Option(help="mobilenet, inception, googlenet or any timm name.")]
Epochs = Annotated[int | None, Option(help="Passes over the data.  [default: the preset's]")]
Seed = Annotated[int, Option(help="The same seed gives the same model.", min=0)]
SourcesFolder = Annotated[
    Path | None, Option(metavar="DIR", help="Look in this folder for sources that have moved.")
]
Features = Annotated[
    Literal["pose", "appearance", "both"] | None,
    Option(help="What the model sees.  [default: pose if the clips show people]"),
]
