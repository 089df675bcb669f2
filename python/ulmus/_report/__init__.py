"""Draws the report from the facts that the core computed; see results/report_facts.cpp."""

import json
from collections.abc import Callable
from functools import partial
from importlib.resources import files
from typing import Any

from .._extras import require


def open_report() -> Callable[[str], str]:
    jinja = require("jinja2", "page")
    require("matplotlib", "page")
    environment = jinja.Environment(
        autoescape=True, trim_blocks=True, lstrip_blocks=True, undefined=jinja.StrictUndefined
    )
    return partial(_draw, environment, files(__package__).joinpath("page.html").read_text("utf-8"))


def _draw(environment: Any, template: str, facts: str) -> str:
    from . import sections

    environment.filters |= sections.FILTERS
    return environment.from_string(template).render(sections.of(json.loads(facts)))
