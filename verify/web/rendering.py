"""The page's templates, which build on those of reports."""

from __future__ import annotations

from functools import cache
from typing import Any

from jinja2 import ChoiceLoader, Environment, PackageLoader

from verify.reports import html

Answer = dict[str, Any]  # sent as JSON


@cache
def templates() -> Environment:
    loaders = [PackageLoader("verify.web"), PackageLoader("verify.reports")]
    return html.environment().overlay(loader=ChoiceLoader(loaders))


def fragment(macro: str, *arguments: object, **named: object) -> str:
    macros = templates().get_template("answers.html").module
    return str(getattr(macros, macro)(*arguments, **named))
