"""`cutdown summarize`."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Option

import cutdown
from cutdown.cli import options as o
from cutdown.cli.outcomes import report


def summarize(
    videos: o.Videos,
    length: Annotated[
        str | None, Option(help="15%, 90s, 2m, 1:30, or auto for all that happens.  [default: 15%]")
    ] = None,
    method: Annotated[
        Literal["auto", "rs-sum"], Option(help="rs-sum uses the paper's network.")
    ] = "auto",
    model: Annotated[Path | None, Option(help="A model from `cutdown pretrain`.")] = None,
    keep: Annotated[
        list[str] | None, Option(help="A span to include, as [FILE@]1:20-1:35.")
    ] = None,
    skip: Annotated[list[str] | None, Option(help="A span to leave out.")] = None,
    about: Annotated[
        list[str] | None, Option(metavar="TEXT", help="Keep only what shows or says this.")
    ] = None,
    footage: Annotated[
        Literal["auto", "handheld", "edited", "fixed", "talk"],
        Option(help="The kind of footage; auto finds it for each video."),
    ] = "auto",
    region: Annotated[
        str | None, Option(metavar="X,Y,W,H", help="Fixed cameras: watch only these pixels.")
    ] = None,
    sensitivity: Annotated[
        Literal["low", "normal", "high"], Option(help="How slight an event, or a match, may be.")
    ] = "normal",
    subtitles: Annotated[
        Path | None, Option(help="Talk: an .srt or .vtt file with the words.")
    ] = None,
    language: Annotated[
        str | None, Option(metavar="CODE", help="Talk: the language, as en.  [default: detected]")
    ] = None,
    speech_model: Annotated[
        Literal["auto", "tiny", "base", "small", "turbo", "none"],
        Option(help="Talk: the recogniser's size; auto suits the language, none hears no words."),
    ] = "auto",
    vocabulary: Annotated[
        list[str] | None,
        Option(metavar="TEXT", help='Talk: names and terms to spell right, as "Rails, STI".'),
    ] = None,
    sound_track: Annotated[
        int | None,
        Option(metavar="N", help="Hear only this track, from 1.  [default: all with speech]"),
    ] = None,
    max_pause: Annotated[
        str | None,
        Option(metavar="TIME", help="Talk: shorten every longer pause to this, as 0.4s."),
    ] = None,
    drop_fillers: Annotated[
        bool, Option("--drop-fillers", help='Talk: remove each "um", and false starts.')
    ] = False,
    join: Annotated[
        bool, Option("--join", help="One summary of all, in the order filmed.")
    ] = False,
    photos: Annotated[bool, Option("--photos", help="Choose among a folder's photos too.")] = False,
    output: o.Output = None,
    out_dir: o.OutDir = None,
    no_video: o.NoVideo = False,
    height: o.Height = None,
    aspect: o.Aspect = None,
    crop: o.Crop = False,
    music: o.Music = None,
    title: o.Title = None,
    captions: o.Captions = "track",
    keep_location: o.KeepLocation = False,
    keep_loudness: o.KeepLoudness = False,
    jobs: o.Jobs = None,
    ray: o.Ray = None,
    device: o.Device = "auto",
    no_cache: o.NoCache = False,
    force: o.Force = False,
    as_json: o.AsJson = False,
) -> None:
    """Cut a video down to the part worth watching."""
    outcomes = cutdown.process(
        "summarize",
        videos,
        length=length,
        method=method,
        model=model,
        keep=keep or (),
        skip=skip or (),
        join=join,
        photos=photos,
        output=output,
        out_dir=out_dir,
        video=not no_video,
        height=height,
        keep_location=keep_location,
        jobs=jobs,
        ray=ray,
        device=device,
        cache=not no_cache,
        force=force,
        about=about or (),
        footage=footage,
        region=region,
        sensitivity=sensitivity,
        subtitles=subtitles,
        language=language,
        speech_model=speech_model,
        vocabulary=vocabulary or (),
        sound_track=sound_track,
        max_pause=max_pause,
        drop_fillers=drop_fillers,
        aspect=aspect,
        crop=crop,
        music=music,
        title=title,
        captions=captions,
        keep_loudness=keep_loudness,
    )
    report(outcomes, as_json)
