"""What the server does for the Finish tab, without a browser."""

import io

import av
import httpx2
import numpy as np
from browsing import eventually, serving
from footage import SAMPLE_RATE, barcode, noise, write_sound
from PIL import Image

from cutdown import Clip, Cut
from cutdown.core.cut import Finishing, Music
from cutdown.export import fonts


def client_of(server):
    origin = {"Origin": server.url.rsplit("/", 2)[0]}
    return httpx2.Client(base_url=server.url, headers=origin, timeout=None, trust_env=False)


def finish(client, **order):
    client.post("finishing", json=order)
    return eventually(lambda: client.get("finishing").json(), lambda own: own["state"] != "running")


def test_only_the_cuts_own_music_is_served_or_used(cut, sound_file, tmp_path):
    data = cut.to_dict(tmp_path)
    with serving(cut.save(tmp_path / "c.json")) as server, client_of(server) as client:
        for route in ("music", "converted-music", "photo"):
            assert client.get(route, params={"source": sound_file.name}).status_code == 400
        assert "not this cut's music" in finish(client, cut=data, music=sound_file.name)["error"]
        naming_it = data | {"finishing": {"music": {"source": sound_file.name}}}
        assert "not this cut's music" in finish(client, cut=naming_it)["error"]


def test_music_that_will_not_do_is_named_and_stays_where_the_user_put_it(cut, sound_file, tmp_path):
    cut.finishing = Finishing(Music(sound_file))
    with serving(cut.save(tmp_path / "c.json")) as server, client_of(server) as client:
        task = finish(client, cut=Cut(cut.clips).to_dict(tmp_path), music="talk.wav")
    assert task["error"] == "talk.wav: is silent"
    assert sound_file.is_file()


def test_converted_music_keeps_its_clock_and_a_photo_comes_upright(tmp_path):
    track, photo = write_sound(tmp_path / "m.aiff", 2, "pcm_s16be"), tmp_path / "p.jpg"
    turned = Image.Exif()
    turned[0x0112] = 6
    Image.fromarray(barcode(1)).save(photo, exif=turned)
    cut = Cut([Clip(photo, 0, 2)], finishing=Finishing(Music(track)))
    with serving(cut.save(tmp_path / "c.json")) as server, client_of(server) as client:
        converted = client.get("converted-music?source=m.aiff").content
        assert Image.open(io.BytesIO(client.get("photo?source=p.jpg").content)).size == (128, 192)
    with av.open(io.BytesIO(converted)) as file:
        left = np.concatenate([frame.to_ndarray()[0, ::2] for frame in file.decode(audio=0)])
    assert np.corrcoef(left, noise(np.arange(2 * SAMPLE_RATE) / SAMPLE_RATE))[0, 1] > 0.999


def test_a_title_that_the_renderer_has_no_font_for_is_told(cut, tmp_path, monkeypatch):
    monkeypatch.setattr(fonts, "missing_characters", lambda text: text.strip("Lake"))
    with serving(cut.save(tmp_path / "c.json")) as server, client_of(server) as client:
        answers = [client.post("title-fault", json={"title": own}).json() for own in ("Lake", "湖")]
    assert answers[0]["fault"] is None
    assert "no font" in answers[1]["fault"]


def test_a_title_with_a_symbol_that_no_font_draws_is_not_exported(cut, tmp_path):
    cut.finishing.title = "Lake \U0010fffd"
    with serving(cut.save(tmp_path / "c.json")) as server, client_of(server) as client:
        video, table = (
            client.post("export", json={"name": "c", "ending": ending})
            for ending in (".mp4", ".csv")
        )
    assert (video.status_code, table.status_code) == (400, 200)
    assert "no font here draws" in video.text
    assert not (tmp_path / "c.mp4").exists()
