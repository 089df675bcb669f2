"""Rewrites the results in docs/accuracy.md."""

from ..report import rewrite_page
from . import book, large, suite

PARTS = {
    "suite": suite.run,
    "calibration": suite.run_calibration,
    "suggestions": suite.run_suggestions,
    "book": book.run,
    "few": large.run_few,
    "all": large.run_all,
}

rewrite_page("accuracy", PARTS)
