"""Calling the command."""

import json
import subprocess
from typing import Any

from ..report import ROOT

SEEDS = 5


def ulmus(*arguments: object) -> str:
    words = (ROOT / "build/release/ulmus", *arguments, "--quiet", "--threads", 1)
    command = [str(word) for word in words]
    return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout


def evaluate(*arguments: object) -> dict[str, Any]:
    return json.loads(ulmus("evaluate", *arguments, "--json"))


def percent(*arguments: object) -> float:
    return 100 * evaluate(*arguments)["accuracy"]
