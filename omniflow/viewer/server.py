"""Serves the page on loopback. No part of an address ever becomes a path: clips and frames are numbers."""

import json
import re
import secrets
from collections.abc import Callable
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from importlib.resources import files
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import parse_qsl, urlsplit

import numpy as np
from pydantic import BaseModel, Field, ValidationError

from omniflow.dataset.pictures import encode_picture
from omniflow.errors import InputError
from omniflow.viewer import colours
from omniflow.viewer.answers import Answers, NotFound
from omniflow.viewer.painter import OPACITY

DEFAULT_PORT = 8360
# Any port, since a tunnel's near end may have another. Other names are how a web page would reach us by DNS rebinding.
_LOCAL_HOST = re.compile(r"(localhost|127\.0\.0\.1|\[::1\])(:\d+)?", re.IGNORECASE)
_PAGE_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
_GUARDS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' blob:; base-uri 'none'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class _Query(BaseModel, allow_inf_nan=False):
    known: int = -1
    size: int = Field(768, ge=16, le=2048)
    layers: str = ""
    opacity: float = Field(OPACITY, ge=0, le=1)
    person: int | None = None
    x: float = Field(0, ge=-1e6, le=1e6)
    y: float = Field(0, ge=-1e6, le=1e6)


class _Reply(NamedTuple):
    body: bytes
    content_type: str
    headers: tuple[tuple[str, str], ...] = (("Cache-Control", "no-store"),)
    status: HTTPStatus = HTTPStatus.OK


def _json(content: dict[str, Any]) -> _Reply:
    return _Reply(json.dumps(content, separators=(",", ":")).encode(), "application/json")


def _refusal(status: HTTPStatus, message: str) -> _Reply:
    return _Reply(message.encode(errors="replace"), "text/plain; charset=utf-8", status=status)


def _fixed_replies() -> dict[str, _Reply]:
    replies = {
        f"/{file.name}": _Reply(file.read_bytes(), f"{_PAGE_TYPES[suffix]}; charset=utf-8")
        for file in files("omniflow.viewer").joinpath("page").iterdir()
        if (suffix := Path(file.name).suffix) in _PAGE_TYPES
    }
    keys = {"flow": colours.flow_key(192), "depth": colours.depth_colours(np.linspace(0, 1, 256)[None], 0, 1)}
    replies |= {f"/{name}-key.png": _Reply(encode_picture(key, "png"), "image/png") for name, key in keys.items()}
    return replies | {"/": replies["/index.html"]}


class ViewerServer(ThreadingHTTPServer):
    request_queue_size = 64

    def __init__(self, root: Path, port: int) -> None:
        self._answers = Answers(root)
        self._fixed = _fixed_replies()
        self._run = secrets.token_hex(4)  # in thumbnails' addresses, so that a browser never shows another set's
        self._routes: dict[str, Callable[..., _Reply]] = {
            "/api/set": lambda query: _json(self._answers.overview(query.known) | {"run": self._run}),
            "/api/clips/N": lambda _, clip: _json(self._answers.clip(clip)),
            "/api/clips/N/thumbnail": self._thumbnail,
            "/api/clips/N/frames/N": self._pictures,
            "/api/clips/N/frames/N/values": self._values,
        }
        super().__init__(("127.0.0.1", port), _Handler)

    @property
    def url(self) -> str:
        return f"http://127.0.0.1:{self.server_port}/"

    def reply_to(self, address: str) -> _Reply:
        parts = urlsplit(address)
        if parts.path in self._fixed:
            return self._fixed[parts.path]
        for pattern, route in self._routes.items():
            if match := re.fullmatch(pattern.replace("N", "([0-9]{1,12})"), parts.path):
                return route(_Query.model_validate(dict(parse_qsl(parts.query))), *map(int, match.groups()))
        raise NotFound("There is no such page.")

    def _thumbnail(self, _: _Query, clip: int) -> _Reply:
        return _Reply(self._answers.thumbnail(clip), "image/jpeg", (("Cache-Control", "private, max-age=86400"),))

    def _pictures(self, query: _Query, clip: int, frame: int) -> _Reply:
        """Two JPEGs in one reply, which halves the round trips through a tunnel."""
        layers = query.layers.split(",")
        whole, close = self._answers.pictures(clip, frame, query.size, layers, query.opacity, query.person or 0)
        headers = (("Cache-Control", "no-store"), ("Close-Up-Offset", str(len(whole))))
        return _Reply(whole + close, "application/octet-stream", headers)

    def _values(self, query: _Query, clip: int, frame: int) -> _Reply:
        return _json(self._answers.values(clip, frame, query.x, query.y, query.person))


class _Handler(BaseHTTPRequestHandler):
    server: ViewerServer
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self) -> None:
        try:
            super().handle()
        except ConnectionError:  # the page no longer wants this picture
            self.close_connection = True

    def do_GET(self) -> None:
        reply = self._reply()
        self.send_response(reply.status)
        sizes = {"Content-Type": reply.content_type, "Content-Length": str(len(reply.body))}
        for name, value in (*sizes.items(), *_GUARDS.items(), *reply.headers):
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(reply.body)

    def _reply(self) -> _Reply:
        if not _LOCAL_HOST.fullmatch(self.headers.get("Host", "")):
            return _refusal(HTTPStatus.FORBIDDEN, "Open the viewer as localhost, through an SSH tunnel if need be.")
        try:
            return self.server.reply_to(self.path)
        except NotFound as error:
            return _refusal(HTTPStatus.NOT_FOUND, str(error))
        except PermissionError as error:
            return _refusal(HTTPStatus.FORBIDDEN, str(error))
        except ValidationError as error:
            first = error.errors()[0]
            return _refusal(HTTPStatus.BAD_REQUEST, f"{first['loc'][0]}: {first['msg']}")
        except InputError as error:
            return _refusal(HTTPStatus.UNPROCESSABLE_ENTITY, str(error))

    def log_message(self, format: str, *args: Any) -> None:
        """A line for every frame would bury the address that the user needs."""


def open_server(root: Path, port: int | None) -> ViewerServer:
    """With no port given, the default one, or any free one if that is taken."""
    try:
        return ViewerServer(root, DEFAULT_PORT if port is None else port)
    except OSError as error:
        if port is not None:
            raise InputError(f"--port {port}: {error.strerror}") from error
        return ViewerServer(root, 0)
