"""Checks submitted cases in a folder of their own, which becomes the run's if all is well."""

import base64
import os
import shutil
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from weald.folder.documents import Document
from weald.launch.layout import Layout
from weald.parcel import objection_to
from weald.server import inquiry
from weald.server.refusal import invalid
from weald.server.runs.discovery import slug
from weald.server.runs.order import Order, Submission
from weald.server.runs.register import Register
from weald.server.runs.run import Run
from weald.server.runs.wishes import NewRun, expect_room
from weald.server.settings import Settings


class Intake:
    def __init__(self, drafts: Path, register: Register, settings: Settings) -> None:
        self._drafts = drafts
        self._register = register
        self._settings = settings
        shutil.rmtree(drafts, ignore_errors=True)

    def check(self, wish: NewRun) -> Document:
        """As `weald check`, it heeds the limits of this machine only if it is told the ranks."""
        with self._draft(wish, is_launch=wish.ranks is not None) as (_, _, report):
            return report

    def submit(self, wish: NewRun) -> Run:
        with self._draft(wish, is_launch=True) as (draft, order, report):
            inquiry.expect_valid(report)
            name = wish.name if wish.name and wish.name.strip() else None
            place = f"{slug(name or 'run')}-{time.strftime('%Y%m%d-%H%M%S')}-{draft.name[:6]}"
            Submission(name=name or place, created=time.time(), order=order).save(draft)
            return self._register.admit(draft, place, order)

    @contextmanager
    def _draft(self, wish: NewRun, is_launch: bool) -> Iterator[tuple[Path, Order, Document]]:
        # The engine itself writes case.yaml where overrides change it.
        defaults = Order(case="submitted.yaml" if wish.set else "case.yaml")
        order = wish.order(defaults, self._settings.cores)
        draft = self._drafts / os.urandom(8).hex()
        draft.mkdir(parents=True)
        try:
            case = draft / str(order.case)
            case.write_bytes(wish.case.encode())
            _unpack(wish.files or {}, draft)
            # This machine's memory says nothing about a batch job's.
            ranks = order.ranks if is_launch and order.launcher == "local" else None
            report = inquiry.check(case, order.overrides, self._settings.plugin_paths, ranks)
            order = order.laid_out(Layout.of(report.get("resilience")))
            expect_room(order, self._settings.cores)
            yield draft, order, report
        finally:
            shutil.rmtree(draft, ignore_errors=True)


def _unpack(files: Mapping[str, str], folder: Path) -> None:
    for name, encoded in files.items():
        name = name.removeprefix("./")
        if objection := objection_to(name):
            raise invalid("files", f'The file name "{name[:200]}" {objection}.')
        try:
            content = base64.b64decode(encoded.replace("\n", "").replace("\r", ""), validate=True)
        except ValueError:
            raise invalid("files", f'The content of "{name}" must be in Base64.') from None
        try:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            with (folder / name).open("xb") as file:
                file.write(content)
        except (FileExistsError, NotADirectoryError):
            raise invalid("files", f'"{name}" clashes with the name of another file.') from None
