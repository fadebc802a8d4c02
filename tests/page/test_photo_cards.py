"""Photos among the clips of a saved page, in real browsers."""

from browsing import FILM
from pictures import quartered, write_heic, write_photo

from cutdown import Clip, Cut
from cutdown.video.opening import describe, open_video

# The timeline's last tile is that of a photo which is in no clip.
LAST_TILE_IS_PICTURED = f"""(() => {{
  const canvas = $('#timeline');
  const pixel = canvas.getContext('2d').getImageData(canvas.width - 9, {FILM + 20}, 1, 1).data;
  return Math.max(...pixel.slice(0, 3)) > 60;
}})()"""


def test_photos_have_cards_and_stills_without_their_files_and_can_be_lengthened(tab, tmp_path):
    photos = [
        write_photo(tmp_path / "a.jpg", quartered()),
        write_heic(tmp_path / "b.heic", quartered()),
        write_heic(tmp_path / "unused.heic", quartered()),
    ]
    cut = Cut([Clip(path, 0, 3) for path in photos[:2]], [describe(open_video(p)) for p in photos])
    (page,) = cut.render(tmp_path / "p.html")
    for path in photos:
        path.unlink()
    tab.open(page)
    assert tab.texts("#chosen :is(.times, .label)") == ["Photo", "a.jpg", "Photo", "b.heic"]
    tab.until("$$('#chosen canvas').every((still) => still.width)")
    tab.until(LAST_TILE_IS_PICTURED)
    tab.press("s")
    tab.says("#toast", "cannot be split")
    tab.fill("#end", "12")
    assert tab.texts("#chosen .length") == ["12.0 s", "3.0 s"]
    assert [clip.end_seconds for clip in Cut.load(tab.download()).clips] == [12, 3]
