"""How a new choice gives way to what the user decided. No video is needed."""

from itertools import pairwise
from pathlib import Path

from footage import overlap
from hypothesis import given
from hypothesis import strategies as st

from cutdown import Chapter, Clip, Cut, Sentence
from cutdown.core.cut import SourceInfo
from cutdown.server.decisions import Decisions
from cutdown.server.words import chapters_with, transcript_with, with_words

A = Path("a.mp4")


def chosen(start, end, **more):
    return Clip(A, start, end, 0.5, **more)


def pinned(start, end, **more):
    return chosen(start, end, pinned=True, **more)


def again(earlier, new, dropped=()):
    cut = Cut(earlier, candidates=list(dropped), dropped_clips=[c for c in dropped if c.speed == 1])
    return Decisions.of(cut, {}, {}).clips_with(Cut(new), cut)


def starts(clips):
    return [clip.start_seconds for clip in clips]


@st.composite
def spans(draw):
    ends = sorted(draw(st.sets(st.integers(0, 60), max_size=14)))
    return [span for span in pairwise(ends) if draw(st.booleans())]


@given(spans(), spans(), st.data())
def test_own_clips_stay_dropped_ones_stay_out_and_nothing_plays_twice(before, new, data):
    fates = [data.draw(st.sampled_from(["chosen", "pinned", "dropped"])) for _ in before]
    clips = [
        chosen(*span, pinned=fate == "pinned") for span, fate in zip(before, fates, strict=True)
    ]
    dropped = [clip for clip, fate in zip(clips, fates, strict=True) if fate == "dropped"]
    earlier = data.draw(st.permutations([clip for clip in clips if clip not in dropped]))
    result = again(earlier, [chosen(*span) for span in new], dropped)

    assert [clip for clip in result if clip.pinned] == [clip for clip in earlier if clip.pinned]
    assert starts(c for c in result if not c.pinned) == sorted(
        starts(c for c in result if not c.pinned)
    )
    for second in range(60):
        is_own, is_dropped, is_new = (
            bool(overlap(Cut(own), second, second + 1))
            for own in ([c for c in earlier if c.pinned], dropped, [chosen(*span) for span in new])
        )
        assert overlap(Cut(result), second, second + 1) == (is_own or (is_new and not is_dropped))


def test_a_moved_clip_keeps_its_place():
    new = [chosen(0, 2), chosen(11, 14), chosen(16, 18), chosen(30, 33), chosen(50, 52)]
    first, second, own = chosen(10, 13), chosen(30, 33), pinned(20, 22)
    assert starts(again([first, own, second], new)) == [0, 11, 16, 20, 30, 50]
    assert starts(again([own, first, second], new)) == [20, 0, 11, 16, 30, 50]
    assert starts(again([first, second, own], new)) == [0, 11, 16, 30, 50, 20]
    assert starts(again([first, pinned(40, 42), second], new)) == [0, 11, 40, 16, 30, 50]


def moved(start, end):
    return pinned(start, end, unknown={"moved": True})


def test_a_moved_clip_keeps_its_place_when_the_clips_that_it_passed_go_and_come_back():
    early, late = chosen(0, 2), chosen(50, 52)
    opening = again([moved(20, 22), early, late], [late])
    assert starts(again(opening, [early, late])) == [20, 0, 50]
    closing = again([early, late, moved(20, 22)], [early])
    assert starts(again(closing, [early, late])) == [0, 50, 20]
    second = again([early, moved(20, 22), chosen(10, 12), late], [early, late])
    assert starts(again(second, [early, chosen(10, 12), late])) == [0, 20, 10, 50]


def test_a_clip_that_was_moved_past_other_own_clips_keeps_its_place():
    new = [chosen(0, 2), chosen(15, 17), chosen(50, 52)]
    assert starts(again([moved(20, 22), pinned(10, 12)], new)) == [20, 0, 10, 15, 50]
    assert starts(again([pinned(20, 22), moved(10, 12)], new)) == [0, 15, 20, 50, 10]


def film(sources, playing):
    """A letter for each file, and for each clip. A capital is a pinned clip."""
    clips = [Clip(Path(name.lower()), 0, 2, 0.5, pinned=name.isupper()) for name in playing]
    return Cut(clips, sources=[SourceInfo(Path(name)) for name in sources])


def played(earlier, new):
    clips = Decisions.of(earlier, {}, {}).clips_with(new, earlier)
    return "".join(clip.source.name for clip in clips)


def test_a_clip_keeps_its_place_among_files_that_give_nothing_now():
    assert played(film("abcd", "aDbc"), film("abcd", "bcd")) == "dbc"
    assert played(film("abcd", "abCd"), film("abcd", "acd")) == "acd"
    assert played(film("abcd", "bcAd"), film("abcd", "abd")) == "bad"


def test_files_keep_their_order_and_a_new_one_follows_what_was_filmed_before_it():
    assert played(film("abc", "abc"), film("pcqabr", "pcqabr")) == "pabrcq"


def test_a_pinned_stroke_keeps_its_replay_and_others_are_followed_by_theirs():
    earlier = [chosen(1, 3), pinned(10, 12), chosen(10.5, 11.5, speed=0.5)]
    new = [chosen(5, 7), chosen(5.5, 6.5, speed=0.5), chosen(20, 22), chosen(20.5, 21, speed=0.5)]
    assert starts(again(earlier, new)) == [5, 5.5, 10, 10.5, 20, 20.5]
    assert starts(again(earlier, new, [chosen(5.5, 6.5, speed=0.5)])) == [5, 10, 10.5, 20, 20.5]


def test_a_clip_that_a_person_wrote_stays_and_no_sliver_is_left_beside_it():
    assert again([Clip(A, 10, 12)], [chosen(9.5, 15)]) == [Clip(A, 10, 12), chosen(12, 15)]


def test_corrected_words_and_chapters_outlast_a_new_hearing():
    heard = [
        Sentence(A, 0, 2, "Read about rails.", word_seconds=[(0, 0.4), (0.4, 1), (1.5, 2)]),
        Sentence(A, 3, 5, "It is S T I."),
    ]
    corrected = [Sentence(A, 0, 2, "Read about Rails."), Sentence(A, 3, 5, "It is STI.")]
    earlier = Cut([], transcript=corrected, chapters=[Chapter(A, 3, "Mine")])
    other = Chapter(Path("b.mp4"), 0, "New")
    new = Cut([], transcript=heard, chapters=[Chapter(A, 0, "Rails"), other])

    transcript = transcript_with(new, earlier)
    assert [sentence.text for sentence in transcript] == ["Read about Rails.", "It is STI."]
    assert [sentence.word_seconds for sentence in transcript] == [heard[0].word_seconds, None]
    assert with_words([chosen(1.2, 5)], transcript)[0].text == "Rails. It is STI."
    assert chapters_with(new, earlier) == [Chapter(A, 3, "Mine"), other]
    assert transcript_with(Cut([]), earlier) == corrected
