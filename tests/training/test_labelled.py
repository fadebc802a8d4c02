"""Lists of clips, as people type them and spreadsheets save them."""

import pytest

from cutdown import CutdownError
from cutdown.training.action.labelled import LabelledClip, read_labelled

CLEAN = "path,label,group\na/1.mp4,revés,x\na/2.mp4,revés,y\nb/1.mp4,serve,x\n"


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace(",", ";"),
        "sep=;\n" + CLEAN.replace(",", ";"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", " , "),
        CLEAN.replace("path,label,group", "Path,LABEL,Group"),
        CLEAN.replace("path,label,group\n", ""),
        "My clips, May\n,,\n" + CLEAN.replace("\n", "\n,,\n\n") + "3 clips in all\n",
        CLEAN.replace("/", "\\"),
        CLEAN + "a/1.mp4,Revés,x\n",
        CLEAN.replace("é", "e\u0301"),
        'notes,group,label,file\n"a, b",x,revés,a/1.mp4\n,y,revés,a/2.mp4\n,X,serve,b/1.mp4\n',
    ],
)
def test_every_form_gives_the_same_clips(tmp_path, text):
    (tmp_path / "clips.csv").write_bytes(text.encode())
    rows = [("a/1.mp4", "revés", "x"), ("a/2.mp4", "revés", "y"), ("b/1.mp4", "serve", "x")]
    assert read_labelled(tmp_path / "clips.csv") == [
        LabelledClip(tmp_path / p, *rest) for p, *rest in rows
    ]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (f"{CLEAN}c.mp4,,x\n".encode(), "line 5 has no label"),
        (f"{CLEAN}a/1.mp4,serve,x\n".encode(), "line 5 gives a/1.mp4 a second label"),
        (b"path,kind\na.mp4,serve\n", 'no "label" column'),
        (b"serve,a.mp4\n", "add the header"),
        (b"path,label\n", "no rows"),
        (CLEAN.encode("utf-16"), "save it as UTF-8"),
    ],
)
def test_what_is_ambiguous_is_named(tmp_path, content, message):
    (tmp_path / "clips.csv").write_bytes(content)
    with pytest.raises(CutdownError, match=f"clips.csv: .*{message}"):
        read_labelled(tmp_path / "clips.csv")
