"""Rewrites the results in docs/accuracy.md."""

from ..report import rewrite_page
from . import book, calibration, large, suggestions, suite

PARTS = {
    "suite": suite.run,
    "calibration": calibration.run,
    "suggestions": suggestions.run,
    "book": book.run,
    "few": large.run_few,
    "all": large.run_all,
}

rewrite_page("accuracy", PARTS)
