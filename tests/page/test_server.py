"""The server's guards, its saving and its previews, without a browser."""

import asyncio
import http.client
import io
import json
import shutil
import signal
import subprocess
import sys
from urllib.parse import urlencode, urlsplit

import psutil
import pytest
from browsing import eventually, serving
from footage import numbers_of, sound_error, sound_of, write_clock, write_sound
from PIL import Image
from starlette.responses import Response

from cutdown import Clip, Cut, CutdownError, Event
from cutdown.page.server.gate import Gate
from cutdown.server.edit_server import EditServer


class Client:
    """Asks as the page does, unless a header is given, or taken away with None."""

    def __init__(self, url):
        self.address = urlsplit(url)

    def ask(self, method, route, body=None, *, prefix=None, **headers):
        usual = {"Host": self.address.netloc, "Origin": f"http://{self.address.netloc}"}
        sent = {name: value for name, value in (usual | headers).items() if value is not None}
        connection = http.client.HTTPConnection(self.address.netloc)
        path = (prefix or self.address.path) + route
        connection.request(method, path, body and json.dumps(body), sent)
        with connection.getresponse() as response:
            return response.status, response.read()

    def get(self, route, **query):
        return self.ask("GET", f"{route}?{urlencode(query)}")

    def media_type(self, route):
        connection = http.client.HTTPConnection(self.address.netloc)
        connection.request("HEAD", self.address.path + route)
        with connection.getresponse() as response:
            return response.getheader("Content-Type")

    def version(self):
        return json.loads(self.get("version")[1])["version"]

    def export(self, **order):
        """The state that it ends in, or the status by which it is refused."""
        status, _ = self.ask("POST", "export", {"name": "out", "ending": ".csv"} | order)
        return (
            eventually(self.export_state, lambda state: state != "running")
            if status == 200
            else status
        )

    def export_state(self):
        return json.loads(self.get("export")[1])["state"]


@pytest.fixture
def path(clock_video, tmp_path):
    (tmp_path / "work").mkdir()
    source = shutil.copy(clock_video, tmp_path / "work" / "a.mp4")
    return Cut([Clip(source, 1, 2), Clip(source, 5, 6)]).save(tmp_path / "work" / "c.json")


@pytest.fixture
def client(path):
    with serving(path) as server:
        yield Client(server.url)


def edited(path, **changes):
    data = json.loads(path.read_text())
    return data | {"clips": [data["clips"][0] | changes]}


def files_under(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_a_request_needs_the_token_the_host_and_the_origin(client, path):
    before = path.read_bytes()
    save = {"cut": edited(path), "version": client.version()}
    other_host = f"elsewhere.invalid:{client.address.port}"
    wrongs = [
        {"prefix": "/"},
        {"prefix": client.address.path[:-2] + "/"},
        {"prefix": client.address.path.swapcase()},
        {"Host": other_host, "Origin": f"http://{other_host}"},
        {"Origin": f"http://{other_host}"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
    ]
    for wrong in wrongs:
        for request in [("GET", ""), ("GET", "source?source=a.mp4"), ("PUT", "cut", save)]:
            assert client.ask(*request, **wrong)[0] == 403, (request, wrong)
    assert client.ask("PUT", "cut", save, Origin=None)[0] == 403
    assert path.read_bytes() == before
    assert client.ask("GET", "", Origin=None)[0] == client.ask("PUT", "cut", save)[0] == 200
    assert len(Cut.load(path).clips) == 1


@pytest.mark.parametrize(
    ("port", "host", "origin", "status"),
    [
        (80, "127.0.0.1", "http://127.0.0.1", 200),
        (80, "localhost:80", "http://localhost", 200),
        (80, "localhost:80", "http://localhost:80", 200),
        (80, "127.0.0.1", "http://127.0.0.1:8080", 403),
        (80, "elsewhere.invalid", "http://elsewhere.invalid", 403),
        (8080, "127.0.0.1", "http://127.0.0.1", 403),
        (8080, "127.0.0.1:8080", "http://127.0.0.1", 403),
    ],
)
def test_only_port_80_may_go_unnamed(port, host, origin, status):
    headers = [(b"host", host.encode()), (b"origin", origin.encode())]
    scope = {"type": "http", "method": "PUT", "raw_path": b"/token/cut", "headers": headers}
    sent = []

    async def send(message):
        sent.append(message)

    asyncio.run(Gate(Response(), "token", port)(scope, None, send))
    assert sent[0]["status"] == status


def test_media_is_served_as_what_it_holds_whatever_its_name(tmp_path):
    disguised = write_clock(tmp_path / "a.mp4", 1).rename(tmp_path / "a.html")
    types = {
        disguised: "video/mp4",
        write_clock(tmp_path / "b.mkv", 1): "video/webm",
        write_sound(tmp_path / "c.m4a", 1): "audio/mp4",
        write_sound(tmp_path / "d.mp3", 1, "libmp3lame"): "audio/mpeg",
    }
    cut = Cut([Clip(source, 0, 1) for source in types])
    cut.render(tmp_path / "cut.wav")
    with serving(cut.save(tmp_path / "cut.json")) as server:
        client = Client(server.url)
        assert client.get("")[0] == 200
        assert {s: client.media_type(f"source?source={s.name}") for s in types} == types
        assert client.media_type("summary") == "audio/wav"


def test_only_the_cuts_own_media_is_served(client, path):
    source = path.with_name("a.mp4")
    other = shutil.copy(source, path.with_name("other.mp4"))
    part = client.ask("GET", "source?source=a.mp4", Range="bytes=4-11")
    assert part == (206, source.read_bytes()[4:12])
    for name in ("other.mp4", "../work/other.mp4", other, "c.json", ""):
        for route in ("source", "preview", "still"):
            assert client.get(route, source=name, start=0, end=1)[0] == 400
    assert client.get("other.mp4")[0] == client.get("../work/other.mp4")[0] == 404

    # A save cannot bring another file within reach, nor can a cut that names what is not media.
    save = {"cut": edited(path, source="other.mp4"), "version": client.version()}
    assert client.ask("PUT", "cut", save) == (400, b"other.mp4: is not one of this cut's sources")
    path.with_name("notes.txt").write_text("private")
    path.write_text(json.dumps(edited(path, source="notes.txt")))
    assert client.get("")[0] == 200
    assert client.get("source", source="notes.txt")[0] == 400


def test_exports_go_only_beside_the_cut_and_never_over_an_input(client, path, tmp_path):
    (tmp_path / "outside").mkdir()
    path.with_name("linked-clips").symlink_to(tmp_path / "outside")
    before = files_under(tmp_path)
    for name in ("../out", "..", str(tmp_path / "out"), "..\\out", "", "a\0b"):
        assert client.export(name=name) == 400
    assert client.export(ending="/../../out.csv") == client.export(ending=".json") == 400
    assert client.export(name="linked", ending="-clips", replace=True) == 400
    assert client.export(output="../out.csv") == 400
    assert client.export(name="a", ending=".mp4", replace=True) == 400
    assert files_under(tmp_path) == before
    assert (client.export(), client.export(), client.export(replace=True)) == ("done", 409, "done")
    assert client.export(ending="-clips", handles="1s") == "done"
    made = files_under(tmp_path).keys() - before
    assert {file.relative_to(path.parent).parts[0] for file in made} == {"out.csv", "out-clips"}


def test_each_stroke_of_a_rally_is_exported_as_a_training_clip(client, path):
    cut = Cut.load(path)
    source = cut.clips[0].source
    cut.events = [Event(source, "serve", 1, 1.2, 1, 1.4), Event(source, "lob", 1, 1.8, 1.6, 2)]
    cut.save(path, force=True)
    assert client.export(ending="-training") == "done"
    made = {file.parent.name: numbers_of(file) for file in path.parent.glob("out-training/*/*")}
    assert made == {"serve": list(range(25, 35)), "lob": list(range(40, 50))}


def test_a_save_that_is_stale_or_invalid_leaves_the_file_alone(client, path):
    version = client.version()
    backwards = {"cut": edited(path, end_seconds=0.5), "version": version}
    status, message = client.ask("PUT", "cut", backwards)
    assert (status, b"is not after its start" in message) == (400, True)
    assert client.ask("PUT", "cut", ["no cut"])[0] == 400
    mine = {"cut": edited(path, label="mine"), "version": version}
    path.write_text(json.dumps(edited(path, label="theirs")))
    assert client.ask("PUT", "cut", mine)[0] == 409
    assert Cut.load(path).clips[0].label == "theirs"


def test_a_preview_holds_the_frames_and_sound_that_were_asked_for(tmp_path):
    source = write_clock(tmp_path / "a.mts", 4, codec="mpeg2video", sound_codec="ac3", start=10)
    with serving(Cut([Clip(source, 0, 1)]).save(tmp_path / "c.json")) as server:
        client = Client(server.url)
        before = files_under(tmp_path)

        _, preview = client.get("preview", source="a.mts", start=2, end=3)
        _, still = client.get("still", source="a.mts", start=1)
        for start, end in [(0, 1e9), (3, 2), (-1, 1), (99, 100), ("nan", 1), ("soon", 1)]:
            assert client.get("preview", source="a.mts", start=start, end=end)[0] == 400
    assert files_under(tmp_path) == before
    (tmp_path / "preview.mp4").write_bytes(preview)
    # The sound's first packet comes 5 ms before the picture's, and that is the player's time 0.
    assert numbers_of(tmp_path / "preview.mp4") == list(range(49, 75))
    assert sound_error(sound_of(tmp_path / "preview.mp4"), 0.5, 2.5) < 0.01
    assert Image.open(io.BytesIO(still)).format == "JPEG"


def test_the_command_listens_on_loopback_alone_and_stops_on_ctrl_c(path):
    command = [sys.executable, "-m", "cutdown", "edit", path, "--no-browser"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, **pipes) as process:
        try:
            client = Client(process.stdout.readline().strip())
            assert client.get("")[0] == 200
            sockets = psutil.Process(process.pid).net_connections()
            assert {opened.laddr.ip for opened in sockets} == {"127.0.0.1"}
            with pytest.raises(CutdownError, match="cannot be used"):
                EditServer(path, client.address.port)
        finally:
            process.send_signal(signal.SIGINT)
        assert "Traceback" not in process.stderr.read()
    assert process.returncode == 0


def test_each_server_has_its_own_long_token(path):
    with serving(path) as first, serving(path) as second:
        tokens = {urlsplit(server.url).path for server in (first, second)}
    assert len(tokens) == 2
    assert min(map(len, tokens)) > 40
