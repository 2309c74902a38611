import http.client
import json
import shutil

import pytest
from serving import serving
from small_sets import write_real_set, write_small_set

from omniflow.conventions import MODALITIES
from omniflow.dataset.layout import clip_folder
from omniflow.dataset.pictures import decode_picture
from omniflow.errors import InputError
from omniflow.viewer.painter import LAYERS
from omniflow.viewer.server import open_server


def get(server, path, host=None):
    connection = http.client.HTTPConnection("127.0.0.1", server.server_port)
    try:
        connection.request("GET", path, headers={"Host": host} if host else {})
        response = connection.getresponse()
        return response.status, response.read()
    finally:
        connection.close()


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("served")
    (folder / "beside.txt").write_text("private")
    with serving(write_small_set(folder / "set", 1)) as running:
        yield running


def test_it_listens_on_loopback_and_says_when_the_port_is_taken(server, tmp_path):
    assert server.socket.getsockname()[0] == "127.0.0.1"
    with pytest.raises(InputError, match=f"--port {server.server_port}"):
        open_server(write_small_set(tmp_path, 0), server.server_port)


@pytest.mark.parametrize(
    ("host", "status"),
    [("localhost:9999", 200), ("127.0.0.1:1234", 200), ("[::1]:80", 200), ("a.test", 403), ("localhost.a.test", 403)],
)
def test_a_tunnels_port_is_welcome_but_no_other_host(server, host, status):
    assert get(server, "/api/set", host)[0] == get(server, "/", host)[0] == status


@pytest.mark.parametrize(
    ("path", "status"),
    [
        ("/../beside.txt", 404),
        ("/%2e%2e/beside.txt", 404),
        ("/api/clips/../../beside.txt", 404),
        ("/api/clips/5", 404),
        ("/api/clips/0/frames/4", 404),
        ("/api/clips/0/frames/0?person=1", 404),
        ("/api/clips/0/frames/0?size=99999", 400),
        ("/api/clips/0/frames/0/values?x=nan", 400),
        ("/api/clips/0/frames/0/values?x=-5&y=900", 200),
    ],
)
def test_odd_addresses_get_plain_answers(server, path, status):
    assert get(server, path)[0] == status


@pytest.mark.parametrize("linked", ["clips", "clips/000000", "clips/000000/rgb", "clips/000000/rgb/000001.jpg"])
def test_links_out_of_the_set_are_not_followed(tmp_path, linked):
    root = write_small_set(tmp_path / "set", 1)
    shutil.move(root / linked, tmp_path / "elsewhere")
    (root / linked).symlink_to(tmp_path / "elsewhere")
    with serving(root) as server:
        assert get(server, "/api/clips/0/frames/1")[0] == get(server, "/api/clips/0/thumbnail")[0] == 403
        assert (b"walk" in get(server, "/api/set")[1]) == ("rgb" in linked)


@pytest.mark.parametrize("kind", [*MODALITIES, "real", "one frame"])
def test_every_kind_of_clip_is_drawn_with_every_layer(tmp_path, kind):
    if kind == "real":
        write_real_set(tmp_path, 1)
    else:
        write_small_set(tmp_path, 1, **({"frames": 1} if kind == "one frame" else {"modalities": [kind]}))
    with serving(tmp_path) as server:
        last = json.loads(get(server, "/api/clips/0")[1])["frames"] - 1
        assert decode_picture(get(server, "/api/clips/0/thumbnail")[1]).std() > 3
        for frame in (0, last):
            address = f"/api/clips/0/frames/{frame}"
            assert decode_picture(get(server, f"{address}?size=64&layers={','.join(LAYERS)}")[1]).shape == (64, 64, 3)
            assert json.loads(get(server, f"{address}/values?x=47.6&y=30")[1])["x"] == 48
            assert get(server, f"{address}/values?x=180&y=240&person=0")[0] == 200


def test_a_damaged_file_is_named(tmp_path):
    (clip_folder(write_small_set(tmp_path, 1), 0) / "rgb/000001.jpg").write_bytes(b"")
    with serving(tmp_path) as server:
        status, message = get(server, "/api/clips/0/frames/1")
    assert status == 422
    assert b"000001.jpg: damaged" in message
