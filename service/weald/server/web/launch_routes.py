"""The routes that the editor needs, and those that start and steer runs."""

import asyncio
import socket
from functools import cache
from http import HTTPStatus

from fastapi import APIRouter, Request
from starlette.concurrency import run_in_threadpool
from starlette.responses import Response

from weald import __version__
from weald.installation import Installation
from weald.launch.user import user_name
from weald.launchers import available_launchers
from weald.server import inquiry
from weald.server.examples import examples_in
from weald.server.refusal import RefusalError
from weald.server.runs.wishes import Action, NewRun
from weald.server.service import Service
from weald.server.web.bodies import read_body
from weald.server.web.replies import Json

_LARGEST_ACTION_BYTES = 1 << 20
_NO_SIZE = dict.fromkeys(("elements", "dofs", "memory_bytes"))


def launch_routes(service: Service) -> APIRouter:
    router, settings = APIRouter(), service.settings
    # Each check is an engine, with a mesh in its memory.
    turns = asyncio.Semaphore(2)

    @cache
    def describe(subject: str) -> bytes:
        return inquiry.describe(subject, settings.plugin_paths)

    @router.get("/service")
    def about() -> Response:
        return Json(
            {
                "version": __version__,
                "user": user_name(),
                "host": socket.gethostname(),
                "data": str(settings.data),
                "launchers": available_launchers(),
                "cores": settings.cores,
                "busy_cores": service.register.busy_cores(),
                "max_body_bytes": settings.max_body_bytes,
            }
        )

    @router.get("/schema")
    def schema() -> Response:
        return Response(describe("schema"), media_type=Json.media_type)

    @router.get("/plugins")
    def plugins() -> Response:
        return Response(describe("plugins"), media_type=Json.media_type)

    @router.get("/examples")
    def examples() -> Response:
        return Json({"examples": examples_in(Installation.current().examples)})

    @router.post("/check")
    async def check(request: Request) -> Response:
        wish = await read_body(request, NewRun, settings.max_body_bytes)
        try:
            async with turns:
                return Json(await run_in_threadpool(service.intake.check, wish))
        except RefusalError as refusal:
            if refusal.status != HTTPStatus.UNPROCESSABLE_ENTITY:
                raise
            errors = [vars(fault) for fault in refusal.faults]
            return Json({"errors": errors, "warnings": [], "boundaries": {}, **_NO_SIZE})

    @router.post("/runs")
    async def submit(request: Request) -> Response:
        wish = await read_body(request, NewRun, settings.max_body_bytes)
        async with turns:
            run = await run_in_threadpool(service.intake.submit, wish)
        row = run.row()
        service.dispatch_soon()
        return Json(row, HTTPStatus.CREATED)

    @router.post("/runs/{run_id}/actions")
    async def act(run_id: str, request: Request) -> Response:
        run = await run_in_threadpool(service.register.named, run_id)
        wish = await read_body(request, Action, min(settings.max_body_bytes, _LARGEST_ACTION_BYTES))
        await run_in_threadpool(service.actions.perform, run, wish)
        row = run.row()
        service.dispatch_soon()
        return Json(row, HTTPStatus.ACCEPTED)

    return router
