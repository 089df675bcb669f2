"""What differs between systems. The core's part of that is in src/system/."""

import os
import signal
import sys
from pathlib import Path

# Closing a console, or Ctrl-Break, raises SIGBREAK.
if sys.platform == "win32":
    STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGBREAK)
else:
    STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM)


def on_broken_pipe(action: signal.Handlers) -> None:
    """On Windows, such a write only fails."""
    if sys.platform != "win32":
        signal.signal(signal.SIGPIPE, action)


def register_blas() -> None:
    """On Windows the BLAS holds the count of threads, and threadpoolctl does not know its name."""
    if sys.platform == "win32":
        import threadpoolctl

        class Controller(threadpoolctl.OpenBLASController):
            filename_prefixes = ("scipy_openblas",)

        threadpoolctl.register(Controller)


def is_another_users_port(port: int) -> bool:
    """Only Linux lists each socket's owner. Root may be relaying for a browser on Windows."""
    if sys.platform != "linux":
        return False
    table = Path("/proc/net/tcp")
    sockets = [line.split() for line in table.read_text().splitlines()] if table.exists() else []
    owners = {int(fields[7]) for fields in sockets[1:] if fields[1].endswith(f":{port:04X}")}
    return bool(owners - {0, os.getuid()})
