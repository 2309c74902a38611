import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import numpy as np
import pytest
from bvh_files import builtin, bvh_text

from omniflow.config.generate import Config
from omniflow.config.mocap import MocapSettings
from omniflow.errors import InputError
from omniflow.motion import fetch
from omniflow.motion.library import MotionLibrary

TRIAL = bvh_text(builtin("rugpull", 125).poses).encode()
PATHS = ["/data/090/90_17.bvh", "/data/090/90_18.bvh"]


class Mirror(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        status, content, size = self.server.answers.pop(0) if self.server.answers else (200, TRIAL, len(TRIAL))
        self.send_response(status)
        self.send_header("Content-Length", str(size))
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *_):
        pass


@pytest.fixture
def mirror(tmp_path, monkeypatch):
    monkeypatch.setattr(fetch, "PAUSES", (0, 0, 0))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), Mirror) as server:
        server.asked, server.answers = [], []
        server.settings = MocapSettings(mirror=f"http://127.0.0.1:{server.server_port}/data/", cache=tmp_path / "cmu")
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def test_motion_cmu_fetches_only_what_is_missing(mirror):
    config = Config(motion=("cmu",), actions=("rugpull",), mocap=mirror.settings)
    library = MotionLibrary(config)
    assert mirror.asked == PATHS
    assert library.perform("rugpull", "test", np.random.default_rng(0), 60, 24).record.performer == "cmu-90"
    before = library.files[1].read_bytes()
    library.files[1].unlink()
    MotionLibrary(config)
    assert mirror.asked == [*PATHS, PATHS[1]] and library.files[1].read_bytes() == before


def test_passing_faults_are_retried(mirror):
    mirror.answers = [(503, b"", 0), (200, TRIAL[:5000], len(TRIAL)), (200, b"<html>", 6)]
    folder = fetch.fetch_trials(mirror.settings, ["rugpull"])
    assert len(mirror.asked) == 5 and sorted(file.name for file in folder.iterdir()) == ["90_17.bvh.gz", "90_18.bvh.gz"]


SHORT = bvh_text(builtin("walk", 24).poses).encode()


@pytest.mark.parametrize(
    ("answer", "message", "tries"),
    [
        ((404, b"", 0), "answered 404", 1),
        ((200, SHORT, len(SHORT)), "holds 1.0 s", 4),
        ((200, b"", 99), "connection", 4),
    ],
    ids=["absent", "too short", "hangs up"],
)
def test_lasting_faults_store_nothing_and_say_what_to_do(mirror, answer, message, tries):
    mirror.answers = [answer] * 9
    with pytest.raises(InputError, match=f"90_17.bvh: .*{message}.*--motion FOLDER"):
        fetch.fetch_trials(mirror.settings, ["rugpull"])
    assert len(mirror.asked) == tries and not list(mirror.settings.cache.glob("*"))
