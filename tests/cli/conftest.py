import json
from dataclasses import dataclass

import pytest

from verify.cli import main


@dataclass
class Ending:
    status: int
    out: str
    err: str

    @property
    def steps(self):
        return json.loads(self.out)["steps"]

    @property
    def verdicts(self):
        return [step["verdict"] for step in self.steps]


@pytest.fixture
def write(tmp_path, monkeypatch):
    """Writes a file in an empty project, which is the working folder. The cache is beside it."""
    project = tmp_path / "project"
    project.mkdir()
    monkeypatch.chdir(project)
    monkeypatch.setenv("STEPCHECK_CACHE_DIR", str(tmp_path / "cache"))

    def write(name, text):
        path = project / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, "utf-8")
        return path

    return write


@pytest.fixture
def stepcheck(write, capsys):
    def stepcheck(*words):
        try:
            status = main(words)
        except SystemExit as exit:
            status = exit.code
        return Ending(status, *capsys.readouterr())

    return stepcheck
