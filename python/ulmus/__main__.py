"""The command, run in this process so that it can use Python's formats and encoders."""

import os
import signal
import sys

from . import _core


def main() -> None:
    # Both end the process at once, as they end the native command.
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    sys.exit(_core.run_command([os.fsencode(word) for word in ["ulmus", *sys.argv[1:]]]))


if __name__ == "__main__":
    main()
