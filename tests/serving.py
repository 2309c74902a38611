"""The viewer's server, for the length of a test."""

import threading
from contextlib import contextmanager

from omniflow.viewer.server import ViewerServer


@contextmanager
def serving(root):
    with ViewerServer(root, 0) as server:
        thread = threading.Thread(target=server.serve_forever, args=[0.01])
        thread.start()
        try:
            yield server
        finally:
            server.shutdown()
            thread.join()
