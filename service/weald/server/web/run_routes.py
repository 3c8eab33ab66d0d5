"""The routes below `/api/v1/runs` that only read."""

import re
from collections.abc import Awaitable, Callable
from functools import partial
from http import HTTPStatus
from typing import Annotated

import anyio
from fastapi import APIRouter, Depends, Header, Query
from starlette.responses import Response, StreamingResponse

from weald.costs.energy import energy_of
from weald.costs.profile import Profile
from weald.costs.roofline import kernels_in, this_machine
from weald.folder.documents import Document
from weald.server.history.series import DEFAULT_PROBES
from weald.server.refusal import RefusalError, invalid
from weald.server.runs.register import STATUSES, count_by_status
from weald.server.runs.run import Run
from weald.server.service import Service
from weald.server.web import downloads, listings
from weald.server.web.replies import Json
from weald.server.web.streams import Streams

Count = Annotated[int, Query(ge=0, lt=2**53)]
OptionalCount = Annotated[int | None, Query(ge=0, lt=2**53)]
Points = Annotated[int, Query(ge=2, le=20_000)]

_PATIENCE_SECONDS = 1.0


def run_routes(service: Service, streams: Streams) -> APIRouter:
    router = APIRouter(prefix="/runs")
    found = Depends(service.register.named)
    # The first look at a long run takes a while, and must leave threads for the other requests.
    condensers = anyio.CapacityLimiter(4)
    condense: Callable[[Callable[[], Document]], Awaitable[Document]]
    condense = partial(anyio.to_thread.run_sync, limiter=condensers)

    @router.get("")
    async def list_runs(
        search: str = "",
        status: str = "",
        offset: Count = 0,
        limit: Annotated[int, Query(ge=0, le=1000)] = 100,
    ) -> Response:
        if status and status not in STATUSES:
            raise invalid("status", f"status must be one of: {', '.join(STATUSES)}.")
        runs, words = service.register.all(), search.casefold().split()
        matches = [run for run in runs if _matches(run, status, words)]
        matches.sort(key=lambda run: (run.seen.created, run.id), reverse=True)
        rows = [run.row() for run in matches[offset : offset + limit]]
        page = {"runs": rows, "total": len(matches), "offset": offset, "limit": limit}
        return Json({**page, "counts": count_by_status(runs)})

    @router.get("/{run_id}")
    def show(run: Annotated[Run, found]) -> Response:
        run.refresh(_PATIENCE_SECONDS)
        service.read_on(run)
        row = run.row()
        summary = run.folder.read_summary() if run.seen.is_readable else {}
        state = {key: row[key] for key in ("status", "reason", "message")}
        return Json({**row, "summary": summary | state, "sweep": service.register.sweep_of(run)})

    @router.get("/{run_id}/events")
    def events(
        run: Annotated[Run, found], after: Count = 0, last_event_id: Annotated[str, Header()] = ""
    ) -> Response:
        if last_event_id and not re.fullmatch(r"[0-9]{1,18}", last_event_id):
            raise invalid("Last-Event-ID", "Last-Event-ID must be the seq of an event.")
        run.refresh(_PATIENCE_SECONDS)
        frames = streams.frames(run, int(last_event_id or after))
        # Without this header nginx would hold the events back in its buffer.
        return StreamingResponse(frames, 200, {"X-Accel-Buffering": "no"}, "text/event-stream")

    @router.get("/{run_id}/history")
    async def history(
        run: Annotated[Run, found],
        points: Points = 1000,
        first: Annotated[int | None, Query(alias="from", ge=0, lt=2**53)] = None,
        to: OptionalCount = None,
    ) -> Response:
        if not run.seen.is_readable:
            raise RefusalError(HTTPStatus.CONFLICT, run.seen.status.message)
        return Json(await condense(lambda: run.index().history(points, first, to)))

    @router.get("/{run_id}/kernels")
    def kernels(run: Annotated[Run, found]) -> Response:
        profile, machine = Profile.of(run.folder), this_machine()
        placed = kernels_in(profile.event, machine)
        return Json({"kernels": placed, "machine": machine, "energy": energy_of(profile)})

    @router.get("/{run_id}/series")
    def list_series(run: Annotated[Run, found]) -> Response:
        files = listings.list_files(run.folder.path, "series")["files"]
        names = ((re.fullmatch(r"series/([^/]+)\.csv", file["path"]), file) for file in files)
        return Json({"series": [{"name": m[1], "bytes": file["bytes"]} for m, file in names if m]})

    @router.get("/{run_id}/series/{name}")
    async def series(
        run: Annotated[Run, found],
        name: str,
        points: Points = 1000,
        point: Annotated[list[int] | None, Query(max_length=64)] = None,
    ) -> Response:
        def read() -> Document:
            probes = [*dict.fromkeys(point or DEFAULT_PROBES)]
            with downloads.open_inside(run.folder.path, f"series/{name}.csv") as file:
                return {"name": name, **service.series.read(file, points, probes)}

        return Json(await condense(read))

    @router.get("/{run_id}/files")
    def list_files(run: Annotated[Run, found], under: str = "") -> Response:
        return Json(listings.list_files(run.folder.path, under))

    @router.get("/{run_id}/folder")
    def list_level(
        run: Annotated[Run, found],
        under: str = "",
        offset: Count = 0,
        limit: Annotated[int, Query(ge=0, le=10_000)] = 500,
    ) -> Response:
        return Json(listings.list_level(run.folder.path, under, offset, limit))

    @router.get("/{run_id}/files/{path:path}")
    def file(
        run: Annotated[Run, found],
        path: str,
        wanted: Annotated[str | None, Header(alias="range")] = None,
    ) -> Response:
        return downloads.send_file(run.folder.path, path, wanted)

    @router.get("/{run_id}/log")
    def log(
        run: Annotated[Run, found],
        offset: OptionalCount = None,
        limit: Annotated[int, Query(ge=4, le=4 << 20)] = 1 << 16,
    ) -> Response:
        return Json(downloads.read_log(run.folder.path, offset, limit))

    return router


def _matches(run: Run, status: str, words: list[str]) -> bool:
    if status and run.seen.status.status != status:
        return False
    if not words:
        return True
    text = f"{run.name} {run.place} {run.seen.status.status}".casefold()
    return all(word in text for word in words)
