import errno
import logging
import os
import socket
from contextlib import suppress
from typing import Annotated

import typer

import polyseme
from polyseme.cli.options import ModelFolder
from polyseme.errors import PolysemeError
from polyseme.extras import require

_SECONDS_TO_FINISH = 2


def serve(
    model: ModelFolder = None,
    host: Annotated[
        str, typer.Option(metavar="ADDRESS", help="0.0.0.0 lets in anyone on the network.")
    ] = "127.0.0.1",
    port: Annotated[
        int, typer.Option(min=0, max=65535, metavar="N", help="0 takes any free port.")
    ] = 8000,
    allow_host: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="Another name to answer to. Can be repeated."),
    ] = None,
) -> None:
    """Serve a JSON API, and a page for trying it."""
    uvicorn = require("uvicorn", "server")
    require("fastapi_offline", "server")
    server = require("polyseme.web.server", "server")
    with _listen(host, port) as listener:
        hosts = [host, socket.gethostname(), *(allow_host or ())]
        app = server.create_app(polyseme.load(model), hosts)
        config = uvicorn.Config(
            app,
            access_log=False,  # a query holds a user's word
            log_level="warning",
            lifespan="off",
            ws="none",
            timeout_graceful_shutdown=_SECONDS_TO_FINISH,
        )
        running = uvicorn.Server(config)
        # Requests that are cut short by Ctrl-C would each print a traceback.
        logging.getLogger("uvicorn.error").addFilter(lambda _: not running.should_exit)
        url = f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}"
        with suppress(KeyboardInterrupt):
            typer.echo(f"Serving on {url} (API docs: {url}/docs). Ctrl-C stops it.", err=True)
            running.run([listener])


def _listen(host: str, port: int) -> socket.socket:
    if not host:  # as from an unset variable; the socket library would take it for every address
        raise PolysemeError("--host is empty")
    try:
        family, *_, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
        listener = socket.create_server(address, family=family)
    except (socket.gaierror, UnicodeError) as error:
        raise PolysemeError(f"--host {host!r} is not an address or a known name") from error
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise PolysemeError(f"port {port} is in use; choose another with --port") from error
        cause = os.strerror(error.errno or 0)
        raise PolysemeError(f"cannot listen on {host}, port {port}: {cause}") from error
    # asyncio does this only for its own sockets. Without it, each response waits 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
    return listener
