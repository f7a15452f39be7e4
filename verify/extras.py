"""Name a missing optional library, with the command that installs it."""

from __future__ import annotations

import json

EXTRA_OF = {"matplotlib": "figures", "starlette": "web", "uvicorn": "web"}


def missing_extra(module: str) -> str:
    from importlib.metadata import distribution

    extra = EXTRA_OF[module]
    origin = distribution("stepcheck").read_text("direct_url.json")
    return f"this needs {module}, from the `{extra}` extra: {install_command(extra, origin)}"


def install_command(extra: str, origin: str | None) -> str:
    """`origin` is pip's record of where we came from. Our bare name is not ours on PyPI."""
    from urllib.parse import urlsplit
    from urllib.request import url2pathname

    if origin is None:
        return f'in a clone of stepcheck, run pip install ".[{extra}]"'
    record = json.loads(origin)
    url = record["url"]
    if vcs := record.get("vcs_info"):
        url = url.replace("file:///", "file://localhost/")  # older pips want a host after "@"
        url = f"{vcs['vcs']}+{url}@{vcs['commit_id']}"
    if not url.startswith("file:"):
        return f'pip install "stepcheck[{extra}] @ {url}"'
    editable = "-e " if record.get("dir_info", {}).get("editable") else ""
    return f'pip install {editable}"{url2pathname(urlsplit(url).path)}[{extra}]"'
