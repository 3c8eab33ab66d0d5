"""The routes that list a run's stored fields, and cut pictures from them."""

import json
import math
import subprocess
import tempfile
from collections.abc import Sequence
from functools import lru_cache
from http import HTTPStatus
from pathlib import Path
from typing import Annotated

import anyio
from fastapi import APIRouter, Depends, Query
from starlette.responses import Response

from weald.errors import Exit, WealdError
from weald.folder.documents import Document
from weald.folder.stored_fields import sampled_times, stored_name, stored_steps
from weald.reading.decoder import Decoder, field_arguments, vector_arguments
from weald.server.refusal import RefusalError, invalid
from weald.server.runs.run import Run
from weald.server.service import Service
from weald.server.web.downloads import inside
from weald.server.web.replies import Json

_PATIENCE_SECONDS = 100.0
_AXES = {"x": (1.0, 0.0, 0.0), "y": (0.0, 1.0, 0.0), "z": (0.0, 0.0, 1.0)}


def field_routes(service: Service) -> APIRouter:
    router = APIRouter(prefix="/runs")
    found = Depends(service.register.named)
    plugin_paths = tuple(service.settings.plugin_paths)
    # Each is a process that takes a core, and the service often runs on a login node.
    decoders = anyio.CapacityLimiter(2)

    @router.get("/{run_id}/fields")
    async def list_fields(run: Annotated[Run, found]) -> Response:
        def read() -> list[Document]:
            stored = stored_steps(run.folder.path).items()
            return [_output(run.folder.path, name, steps, plugin_paths) for name, steps in stored]

        return Json({"outputs": await anyio.to_thread.run_sync(read, limiter=decoders)})

    @router.get("/{run_id}/fields/{name}/{step}/slice")
    async def cut(
        run: Annotated[Run, found],
        name: str,
        step: int,
        field: Annotated[str, Query(pattern=r"^[^\x00-\x1f]{1,200}$")],
        normal: str = "z",
        offset: Annotated[float | None, Query(allow_inf_nan=False)] = None,
        pixels: Annotated[int, Query(ge=2, le=4096)] = 512,
        preview: bool = False,
    ) -> Response:
        words = [*field_arguments([field]), *vector_arguments("normal", _direction(normal))]
        words += [f"--pixels={pixels}", *([] if offset is None else [f"--offset={offset!r}"])]

        def draw() -> bytes:
            file = _stored_file(run.folder.path, name, step)
            with tempfile.TemporaryDirectory() as scratch:
                frame = Path(scratch, "frame")
                _ask(file, plugin_paths, "slice", str(frame), *words, preview=preview)
                return frame.read_bytes()

        picture = await anyio.to_thread.run_sync(draw, limiter=decoders)
        return Response(picture, media_type="application/octet-stream")

    return router


def _direction(text: str) -> Sequence[float]:
    try:
        vector = _AXES.get(text) or [float(word) for word in text.split(",")]
    except ValueError:
        vector = []
    if len(vector) != 3 or not 0 < math.hypot(*vector) < math.inf:
        raise invalid("normal", "normal must be x, y, z or a direction such as 1,1,0.")
    return vector


def _stored_file(folder: Path, name: str, step: int) -> Path:
    path = inside(folder, stored_name(name[:200], min(step, 2**63)))
    if path is None or not path.is_file():
        raise RefusalError(HTTPStatus.NOT_FOUND, f'"{name[:200]}" has no file of this step.')
    return path


def _output(folder: Path, name: str, steps: list[int], plugin_paths: tuple[Path, ...]) -> Document:
    series = inside(folder, f"series/{name}.csv")
    times = sampled_times(series) if series is not None and series.is_file() else {}
    output = {"name": name, "steps": steps, "times": [times.get(step) for step in steps]}
    fault = ""
    for step in reversed(steps[-3:]):
        try:
            file = _stored_file(folder, name, step)
            return output | {"newest": _describe(file, file.stat().st_mtime_ns, plugin_paths)}
        except (RefusalError, OSError) as error:
            fault = fault or str(error)
    return output | {"newest": None, "error": fault}


@lru_cache(maxsize=256)
def _describe(file: Path, _modified: int, plugin_paths: tuple[Path, ...]) -> Document:
    description: Document = json.loads(_ask(file, plugin_paths, "describe"))
    return description


def _ask(file: Path, plugin_paths: Sequence[Path], *words: str, preview: bool = False) -> bytes:
    try:
        return Decoder(file, plugin_paths, _PATIENCE_SECONDS).call(*words, preview=preview)
    except subprocess.TimeoutExpired:
        message = f"This takes over {_PATIENCE_SECONDS:g} s. Try a preview, or fewer pixels."
        raise RefusalError(HTTPStatus.UNPROCESSABLE_ENTITY, message) from None
    except WealdError as error:
        is_input = error.code == Exit.BAD_INPUT
        status = HTTPStatus.UNPROCESSABLE_ENTITY if is_input else HTTPStatus.INTERNAL_SERVER_ERROR
        raise RefusalError(status, str(error).replace(f"{file.parent}/", "")) from None
