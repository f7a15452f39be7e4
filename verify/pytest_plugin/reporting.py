"""`--derivation-report`: the chains that a run checked, as a document."""

from __future__ import annotations

import pytest

from verify.pytest_plugin.steps import StepItem
from verify.reports import ReportError, write_report
from verify.results import Report


class ReportWriter:
    def __init__(self, config: pytest.Config) -> None:
        self.out = config.invocation_params.dir / config.option.derivation_report
        self.checked: dict[object, StepItem] = {}
        self.outcome = "no derivation was checked, so no report was written"

    def pytest_runtest_teardown(self, item: pytest.Item) -> None:
        if isinstance(item, StepItem):
            self.checked.setdefault(item.owner, item)

    def pytest_sessionfinish(self, session: pytest.Session, exitstatus: int) -> None:
        if not self.checked or exitstatus == pytest.ExitCode.INTERRUPTED:
            return
        try:
            write_report(Report(tuple(item.chain() for item in self.checked.values())), self.out)
            self.outcome = f"derivation report: {self.out}"
        except (ReportError, OSError) as error:
            self.outcome = f"the derivation report was not written: {error}"
            session.exitstatus = pytest.ExitCode.USAGE_ERROR

    def pytest_terminal_summary(self, terminalreporter: pytest.TerminalReporter) -> None:
        terminalreporter.write_sep("-", self.outcome)
