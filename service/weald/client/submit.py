"""`weald submit`: sends a case to a service, and may follow its run to the end."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path

from weald import engine
from weald.client.connection import Client
from weald.client.follow import follow_run
from weald.display import console
from weald.errors import Exit, WealdError
from weald.folder.documents import Document
from weald.parcel import Parcel, read_case


def submit(
    case: Path, url: str | None, launch: Mapping[str, object], sets: Sequence[str], follow: bool
) -> int:
    """`launch` has the keys of the request that go as they are. Returns the exit code."""
    if not os.path.isfile(case):
        raise WealdError(f"{case}: there is no such case file.")
    parcel = Parcel(case.parent)
    text = parcel.add_from(read_case(case))
    engine.override_arguments(sets)  # Refuses what is not KEY=VALUE.
    overrides: dict[str, str] = {}
    for key, _, value in (each.partition("=") for each in sets):
        overrides.pop(key, None)  # They apply in order, so a repeated key takes its later place.
        overrides[key] = parcel.add_from(value)

    with Client.connect(url) as client:
        _expect_room(parcel, client.get("service"))
        body = {**launch, "case": text, "set": overrides, "files": parcel.encoded()}
        run = client.submit(body, case)
        console.say(f"Submitted {case} as {run['id']}")
        console.say(f"Watch it at {client.url}/#/runs/{run['id']}")
        return follow_run(client, run) if follow else Exit.COMPLETED


def _expect_room(parcel: Parcel, service: Document) -> None:
    """Saves reading and sending files that the service would refuse."""
    size = sum(path.stat().st_size for path in parcel.sources.values()) * 4 / 3
    if size > (limit := service["max_body_bytes"]):
        raise WealdError(
            f"The files of the case take {size / 2**20:.1f} MiB to send, but the service accepts "
            f"{limit / 2**20:g} MiB. Start it with a larger --max-body, or use `weald run` there."
        )
