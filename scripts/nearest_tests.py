"""Prints the Python test files that are nearest to the given files.

Usage: nearest_tests.py [FILE...]

A test file is near a source file if their paths share a word, as src/io/arff.cpp and
tests/cli/test_arff.py do. The command's and the estimators' basic tests are always chosen.
"""

import re
import sys
from pathlib import Path

ROOT = Path(__file__).parents[1]
BASIC = {Path("tests/cli/test_commands.py"), Path("tests/python/test_estimators.py")}
RUNS_THE_DOCS = Path("tests/python/test_exports.py")


def words(path: Path) -> set[str]:
    """The words of a path's folders and name, in the singular."""
    found = re.findall("[a-z]+", str(path.with_suffix("")))
    return {word.removesuffix("s") for word in found} - {"python", "test"}


def is_near(test: Path, changed: Path) -> bool:
    if changed.suffix == ".md":
        return test == RUNS_THE_DOCS
    if changed.parts[0] != "tests":
        return bool(words(test) & words(changed))
    if changed.match("test_*.py"):
        return test == changed
    # Fixtures and data serve the Python tests of their folder.
    folder = Path(*changed.parent.parts[:2])
    return not changed.match("*_test.cpp") and test.is_relative_to(folder)


if __name__ == "__main__":
    tests = [path.relative_to(ROOT) for path in ROOT.glob("tests/**/test_*.py")]
    near = {test for test in tests for name in sys.argv[1:] if is_near(test, Path(name))}
    print(*sorted(near | BASIC), sep="\n")
