"""Puts the routes together behind the gate."""

import sqlite3
from http import HTTPStatus

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from prometheus_client import CollectorRegistry, Gauge, ProcessCollector, generate_latest
from starlette.exceptions import HTTPException
from starlette.responses import Response
from starlette.types import ASGIApp

from weald.errors import Exit, WealdError
from weald.server.metrics import RunMetrics
from weald.server.refusal import RefusalError
from weald.server.service import Service
from weald.server.web.bodies import fault_of
from weald.server.web.credentials import Credentials
from weald.server.web.field_routes import field_routes
from weald.server.web.gate import Gate
from weald.server.web.launch_routes import launch_routes
from weald.server.web.pages import Pages
from weald.server.web.replies import Json, refuse
from weald.server.web.run_routes import run_routes
from weald.server.web.streams import Streams

_EXPECTED = (
    RefusalError,
    RequestValidationError,
    HTTPException,
    WealdError,
    OSError,
    sqlite3.Error,
)


def make_app(service: Service, credentials: Credentials, pages: Pages, prefix: str) -> ASGIApp:
    # FastAPI's own pages load scripts from elsewhere, and its redirects know of no proxy.
    app = FastAPI(openapi_url=None, redirect_slashes=False)
    streams = Streams(service)
    app.include_router(run_routes(service, streams), prefix="/api/v1")
    app.include_router(field_routes(service), prefix="/api/v1")
    app.include_router(launch_routes(service), prefix="/api/v1")
    for kind in (*_EXPECTED, Exception):
        app.add_exception_handler(kind, _explain)

    registry = CollectorRegistry(auto_describe=False)
    registry.register(RunMetrics(service))
    ProcessCollector(registry=registry)
    open_streams = Gauge("weald_open_streams", "Event streams that are open.", registry=registry)
    open_streams.set_function(lambda: streams.count)

    @app.api_route("/healthz", methods=["GET", "HEAD"])
    async def health() -> Response:
        return Json({"status": "ok"})

    @app.get("/metrics")
    def metrics() -> Response:
        return Response(generate_latest(registry), media_type="text/plain; version=0.0.4")

    @app.api_route("/session", methods=["POST", "DELETE"])
    async def session(request: Request) -> Response:
        cookie = credentials.cookie_header(request, signs_in=request.method == "POST")
        return Response(None, HTTPStatus.NO_CONTENT, cookie)

    return Gate(app, credentials, pages, prefix, service.settings.max_body_bytes)


async def _explain(request: Request, error: Exception) -> Response:
    match error:
        case RefusalError():
            return refuse(error)
        case RequestValidationError():
            faults = (fault_of({**each, "loc": each["loc"][1:]}) for each in error.errors())
            return refuse(RefusalError(HTTPStatus.UNPROCESSABLE_ENTITY, faults))
        case HTTPException():
            message = f"There is no route {request.method} {request.scope['path'][:200]}."
            return refuse(RefusalError(HTTPStatus(error.status_code), message), error.headers)
        case WealdError() if error.code == Exit.BAD_INPUT:
            return refuse(RefusalError(HTTPStatus.CONFLICT, str(error)))
        case WealdError() | OSError() | sqlite3.Error():
            return refuse(RefusalError(HTTPStatus.SERVICE_UNAVAILABLE, str(error)))
    message = "The service has a defect, which its own output describes."
    return refuse(RefusalError(HTTPStatus.INTERNAL_SERVER_ERROR, message))
