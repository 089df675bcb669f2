"""Each address of the page, as a call into the core."""

import asyncio
import io
import json
import mimetypes
import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache, partial
from pathlib import Path
from typing import Any, Self, TypeVar

from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from .. import _core
from .._encoders.image_files import open_image

T = TypeVar("T")

JSON = "application/json"
MAX_REQUEST_BYTES = 1 << 16
IMAGE_SIDE = 800


async def _on(thread: ThreadPoolExecutor, work: Callable[..., T], *arguments: Any) -> T:
    return await asyncio.wrap_future(thread.submit(work, *arguments))


async def _refusal(_request: Request, error: Exception) -> Response:
    return JSONResponse({"error": str(error)}, 400)


class Routes:
    def __init__(self, page: _core.PageCalls, folder: Path) -> None:
        self.page = page
        self.folder = folder
        self.positions = cache(page.map)
        # No answer waits for a download, for clusters or for a picture.
        self.answering = ThreadPoolExecutor(1)
        self.fitting = ThreadPoolExecutor(1)
        self.decoding = ThreadPoolExecutor(2)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_error: object) -> None:
        self.page.stop()
        for threads in (self.answering, self.fitting, self.decoding):
            threads.shutdown(cancel_futures=True)

    def app(self, prefix: str) -> Starlette:
        # Windows' registry may give these other types, and a browser then refuses the files.
        mimetypes.add_type("text/javascript", ".js")
        mimetypes.add_type("text/css", ".css")
        routes = [
            Route("/about", self.about),
            Route("/action", partial(self.action, self.answering), methods=["POST"]),
            Route("/slow-action", partial(self.action, self.fitting), methods=["POST"]),
            Route("/map", self.map),
            Route("/image/{row:int}/{column:int}", self.image),
            Route("/download/{name}", self.download),
            Mount("/", StaticFiles(packages=[(__package__, "static")], html=True)),
        ]
        return Starlette(
            routes=[Mount(prefix, routes=routes)],
            exception_handlers={ValueError: _refusal, OSError: _refusal},
        )

    async def about(self, _request: Request) -> Response:
        return Response(self.page.about, media_type=JSON)

    async def action(self, thread: ThreadPoolExecutor, request: Request) -> Response:
        body = b""
        async for chunk in request.stream():
            body += chunk
            if len(body) > MAX_REQUEST_BYTES:
                raise ValueError("the request is too long")
        return Response(await _on(thread, self.page.reply, body), media_type=JSON)

    async def map(self, _request: Request) -> Response:
        return Response(await _on(self.fitting, self.positions), media_type=JSON)

    async def image(self, request: Request) -> Response:
        row, column = (min(request.path_params[name], 2**62) for name in ("row", "column"))
        return Response(await _on(self.decoding, self._jpeg, row, column), media_type="image/jpeg")

    def _jpeg(self, row: int, column: int) -> bytes:
        """Decoded and encoded again, so that it is upright, small, and nothing but a picture."""
        picture = open_image(self.page.image_path(row, column), IMAGE_SIDE // 2)
        if isinstance(picture, str):
            raise ValueError(picture)
        picture.thumbnail((IMAGE_SIDE, IMAGE_SIDE))
        encoded = io.BytesIO()
        picture.save(encoded, "JPEG", quality=92, subsampling=0)
        return encoded.getvalue()

    async def download(self, request: Request) -> Response:
        rows = json.loads(self.page.about)["extension"]
        ending = {"rows": rows, "model": ".ulmus", "report": ".html"}.get(
            request.path_params["name"]
        )
        if ending is None:
            raise ValueError("there is no such download")
        return Response(
            await _on(self.fitting, self._written, self.folder / f"download{ending}"),
            headers={"Content-Disposition": "attachment"},
            media_type="application/octet-stream",
        )

    def _written(self, path: Path) -> bytes:
        self.page.write(os.fsencode(path))
        try:
            return path.read_bytes()
        finally:
            path.unlink()
