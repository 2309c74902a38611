"""Download the catalogue's CMU trials into a cache."""

import gzip
import time
import uuid
from collections.abc import Iterable
from pathlib import Path

import requests
from rich.console import Console
from rich.progress import track

from omniflow.cache import cache_folder
from omniflow.config.mocap import MocapSettings
from omniflow.errors import InputError
from omniflow.motion.bvh import MAX_BYTES, parse_bvh
from omniflow.motion.catalogue import is_wanted, read_trials

PAUSES = (0.5, 2.0, 5.0)  # seconds before each retry
TIMEOUT = 20


class _Refusal(Exception):
    """Holds an HTTP status."""


def trial_folder(settings: MocapSettings) -> Path:
    return settings.cache or cache_folder() / "cmu"


def trial_files(settings: MocapSettings, actions: Iterable[str] | None = None) -> dict[str, Path]:
    """Where the trials that show these actions are kept, fetched or not."""
    wanted = None if actions is None else set(actions)
    return {
        name: trial_folder(settings) / f"{name}.bvh.gz"
        for name, trial in read_trials().items()
        if any(is_wanted(span, settings.proxies) and (wanted is None or span.action in wanted) for span in trial.spans)
    }


def fetch_trials(settings: MocapSettings, actions: Iterable[str] | None = None) -> Path:
    """Download what the cache lacks, and return its folder. A file is kept only once it has passed its checks."""
    missing = {name: path for name, path in trial_files(settings, actions).items() if not path.is_file()}
    if missing:
        with requests.Session() as session:
            for name, path in track(missing.items(), "Fetching CMU trials", console=Console(stderr=True)):
                url = f"{settings.mirror.rstrip('/')}/{int(name.split('_')[0]):03}/{name}.bvh"
                _store(path, _download(session, url, name))
    return trial_folder(settings)


def _download(session: requests.Session, url: str, trial: str) -> bytes:
    for pause in (0, *PAUSES):
        time.sleep(pause)
        try:
            content = _get(session, url)
            read_trials()[trial].true_fps(parse_bvh(content, "the download"))
            return content
        except _Refusal as refusal:
            status = refusal.args[0]
            cause = f"the server answered {status}"
            if status < 500 and status not in (408, 429):
                break
        except requests.RequestException as error:
            cause = f"no connection, or a broken one ({type(error).__name__})"
        except InputError as error:
            cause = str(error)
    raise InputError(
        f"{url}: {cause}. Trials fetched so far are kept. Without a network, use --motion builtin, "
        "or copy the CMU trials (02_01.bvh, ...) into a folder and use --motion FOLDER"
    )


def _get(session: requests.Session, url: str) -> bytes:
    content = bytearray()
    with session.get(url, stream=True, timeout=TIMEOUT) as response:
        if not response.ok:
            raise _Refusal(response.status_code)
        for chunk in response.iter_content(2**20):
            content += chunk
            if len(content) > MAX_BYTES:
                raise InputError(f"the download is larger than {MAX_BYTES >> 20} MB")
    return bytes(content)


def _store(path: Path, content: bytes) -> None:
    """Whole or not at all, and with the same bytes every time: they are part of a data set's identity."""
    draft = path.with_name(f".{uuid.uuid4().hex}.tmp")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        draft.write_bytes(gzip.compress(content, 6, mtime=0))
        draft.replace(path)
    except OSError as error:
        raise InputError(f"{path}: cannot be written: {error.strerror}") from None
