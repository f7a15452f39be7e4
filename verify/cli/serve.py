"""`stepcheck serve`: a local page that checks each line as it is typed."""

from __future__ import annotations

import argparse
import socket
from pathlib import Path

from verify.cli.endings import CLEAN, UsageError
from verify.cli.options import whole_number

PORT = 8642


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--port",
        type=whole_number(0, 65535),
        metavar="N",
        help=f"0 takes any free port (default: {PORT}, or a free one if that is taken)",
    )
    parser.add_argument("--no-browser", action="store_true", help="do not open the page")
    parser.add_argument(
        "--exercises", type=Path, metavar="DIR", help="also offer the exercises in this folder"
    )
    parser.add_argument(
        "--host",
        default="127.0.0.1",
        help="the address to listen on (default: 127.0.0.1, which only this machine can reach)",
    )
    parser.add_argument(
        "--allow-host",
        action="append",
        default=[],
        metavar="NAME",
        help="another name by which browsers reach this machine; may be repeated",
    )


def run(args: argparse.Namespace) -> int:
    import threading
    import webbrowser

    import uvicorn

    from verify.grading import ExerciseError
    from verify.web import create_app

    try:
        app = create_app(exercises=args.exercises, names=[args.host, *args.allow_host])
    except ExerciseError as error:
        raise UsageError(str(error)) from error
    with _listen(args.host, args.port) as listener:
        url = _url(*listener.getsockname()[:2])
        print(f"Serving at {url} (Ctrl-C stops it)", flush=True)
        if not args.no_browser:
            # A browser that runs in the terminal would not return.
            threading.Thread(target=webbrowser.open, args=(url,), daemon=True).start()
        config = uvicorn.Config(app, log_level="warning", ws="none", timeout_graceful_shutdown=1)
        uvicorn.Server(config).run([listener])
    return CLEAN


def _listen(host: str, port: int | None) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, PORT if port is None else port), family=family)
    except OSError as error:
        if port is None:
            return _listen(host, 0)
        raise UsageError(f"cannot listen on {host}, port {port}: {error.strerror}") from error
    # Connections inherit this. Without it, a body waits 40 ms for its headers to be acknowledged.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _url(address: str, port: int) -> str:
    address = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(address, address)
    return f"http://{f'[{address}]' if ':' in address else address}:{port}/"
