"""Runs the server on a thread, on a free port of the loopback address."""

import socket
from contextlib import contextmanager
from threading import Thread

import pytest

uvicorn = pytest.importorskip("uvicorn")
server = pytest.importorskip("polyseme.web.server")


@contextmanager
def serving(tagger, hosts=()):
    app = server.create_app(tagger, hosts)
    running = uvicorn.Server(uvicorn.Config(app, log_level="error", timeout_graceful_shutdown=5))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        thread = Thread(target=running.run, args=[[listener]])
        url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        thread.start()
        try:
            yield url
        finally:
            running.should_exit = True
            thread.join()
