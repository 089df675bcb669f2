"""The address at which a notebook's server offers the page to a browser."""

import re
from typing import NamedTuple, Self

from .._extras import RefusalError

_ADDRESS = re.compile(r"(https?)://([a-z0-9.-]+|\[[0-9a-f:]+\])(:\d+)?(/[!$-;=@-~]*)?", re.I | re.A)
_USUAL_PORTS = {"http": ":80", "https": ":443"}


class Proxy(NamedTuple):
    """As a browser spells them in its requests."""

    origin: str
    host: str
    path: str  # Without a last slash.

    @classmethod
    def at(cls, address: str) -> Self:
        if not (parts := _ADDRESS.fullmatch(address)):
            raise RefusalError(
                f"--proxy is {address!r}; give the whole address, such as "
                "https://hub.example.org/user/me/proxy/8000/"
            )
        scheme, name, port, path = parts.groups("")
        host = name.lower() + port.removesuffix(_USUAL_PORTS[scheme.lower()])
        return cls(f"{scheme.lower()}://{host}", host, path.rstrip("/"))
