"""Timelines for editors: OpenTimelineIO, Final Cut's FCPXML, Premiere's XML and CMX 3600 EDL."""

from fractions import Fraction

from cutdown.export.templating import fill_template
from cutdown.export.timelines.timeline import Item, Timeline, whole


def fcpxml(timeline: Timeline) -> str:
    return fill_template(
        "timeline.fcpxml", timeline=timeline, time=_rational, whole=whole, exact=_exact
    )


def premiere_xml(timeline: Timeline) -> str:
    return fill_template("timeline.xml", timeline=timeline, timecode=timecode, whole=whole)


def otio(timeline: Timeline) -> str:
    import opentimelineio
    from opentimelineio import opentime, schema

    rate = float(timeline.rate)

    def span(first: int, length: int) -> object:
        return opentime.TimeRange(
            opentime.RationalTime(first, rate), opentime.RationalTime(length, rate)
        )

    def clip(item: Item) -> object:
        origin = whole(item.media.start_seconds * timeline.rate)
        reference = schema.ExternalReference(
            item.media.url, span(origin, item.media.frames(timeline.rate))
        )
        made = schema.Clip(item.name, reference, span(origin + item.source_in, item.length))
        if item.speed != 1:
            made.effects.append(schema.LinearTimeWarp(time_scalar=item.speed))
        return made

    made = schema.Timeline(timeline.name, global_start_time=opentime.RationalTime(0, rate))
    made.metadata["cutdown"] = dict(zip(("width", "height"), timeline.size, strict=True))
    made.tracks.append(schema.Track("Picture", [*map(clip, timeline.items)], kind="Video"))
    if any(media.video.source.sounds for media in timeline.media):
        sounds = [
            clip(item)
            if item.media.video.source.sounds
            else schema.Gap(source_range=span(0, item.length))
            for item in timeline.items
        ]
        made.tracks.append(schema.Track("Sound", sounds, kind="Audio"))
    return str(opentimelineio.core.serialize_json_to_string(made))


def edl(timeline: Timeline) -> str:
    rate, drops = timeline.rate, timeline.drop_frame
    lines = [f"TITLE: {timeline.name[:70]}", f"FCM: {'' if drops else 'NON-'}DROP FRAME", ""]
    for number, item in enumerate(timeline.items, 1):
        sounds = item.media.video.source.sounds
        tracks = "V" if not sounds else "B" if sounds[0].channels == 1 else "AA/V"
        source = whole(item.media.start_seconds * rate) + item.source_in
        points = (source, source + item.source_length, item.record_in, item.record_in + item.length)
        codes = [timecode(frame, rate, drops) for frame in points]
        lines.append(f"{number:03d}  AX       {tracks:<5} C        {' '.join(codes)}")
        if item.speed != 1:
            lines.append(
                f"M2   AX       {float(rate * item.speed):05.1f}                {codes[0]}"
            )
        lines.append(f"* FROM CLIP NAME: {item.media.name}")
        lines += [f"* COMMENT: {item.label}"] * bool(item.label) + [""]
    return "\r\n".join(lines)


def timecode(frame: int, rate: Fraction, drop_frame: bool) -> str:
    from opentimelineio import opentime

    return str(opentime.RationalTime(frame, float(rate)).to_timecode(float(rate), drop_frame))


def _exact(speed: float) -> Fraction:
    return Fraction(speed).limit_denominator(100)


def _rational(seconds: Fraction) -> str:
    return f"{seconds}s"
