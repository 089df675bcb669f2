"""Rewrites the results in docs/accuracy.md."""

from ..report import rewrite_page
from . import ablation, book, calibration, large, suggestions, suite, tables

PARTS = {
    "tables": tables.run,
    "suite": suite.run,
    "calibration": calibration.run,
    "suggestions": suggestions.run,
    "book": book.run,
    "few": large.run_few,
    "all": large.run_all,
    "ablation": ablation.run,
}

rewrite_page("accuracy", PARTS)
