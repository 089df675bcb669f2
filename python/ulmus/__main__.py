"""The command, run in this process so that it can use Python's formats and encoders."""

import os
import signal
import sys

from . import _core
from ._system import on_broken_pipe


def main() -> None:
    # Both end the process at once, as they end the native command.
    on_broken_pipe(signal.SIG_DFL)
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    sys.exit(_core.run_command([os.fsencode(word) for word in ["ulmus", *sys.argv[1:]]]))


if __name__ == "__main__":
    main()
