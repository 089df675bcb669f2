"""Hands over to the native command."""

import os
import signal
import sys
from pathlib import Path

from . import _core


def main() -> None:
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    os.execv(Path(_core.__file__).with_name("ulmus"), ["ulmus", *sys.argv[1:]])


if __name__ == "__main__":
    main()
