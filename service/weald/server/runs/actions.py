"""Stops, checkpoints, steers and resumes a run."""

from http import HTTPStatus

from weald import engine, launchers
from weald.folder import requests
from weald.launch.settings import LaunchSettings
from weald.server import inquiry
from weald.server.refusal import RefusalError, invalid
from weald.server.runs import ticket
from weald.server.runs.order import Order, Submission
from weald.server.runs.run import Run
from weald.server.runs.wishes import Action, expect_room
from weald.server.settings import Settings

_KEYS = {"stop": (), "checkpoint": (), "set": ("set",), "resume": tuple(Action.model_fields)}


class Actions:
    """The engine checks a wish before the run is locked, since that may take a while."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings

    def perform(self, run: Run, wish: Action) -> None:
        for key, value in wish:
            if value and key not in ("action", *_KEYS[wish.action]):
                raise invalid(key, f'The action "{wish.action}" takes no {key}.')
        with run.lock:
            _expect_allowed(run, wish)
        order = self._order_to_resume(run, wish) if wish.action == "resume" else None
        if wish.action == "set":
            self._check_steering(run, wish)
        with run.lock:
            _expect_allowed(run, wish)
            if order is not None:
                run.enqueue(order)
            elif wish.action == "set":
                requests.send_set(run.folder, wish.overrides())
            elif wish.action == "checkpoint":
                requests.send_checkpoint(run.folder)
            elif (entry := run.entry()) is not None:
                ticket.cancel(run.folder, entry.order)
            else:
                launchers.stop(run.folder)
            run.refresh()

    def _check_steering(self, run: Run, wish: Action) -> None:
        if not wish.set:
            raise invalid("set", 'Say what to change, as in "set": {"time.end": 5}.')
        plugins = LaunchSettings.load(run.folder).plugin_paths
        inquiry.expect_valid(
            inquiry.check(run.folder.case, wish.overrides(), plugins, steering=True)
        )

    def _order_to_resume(self, run: Run, wish: Action) -> Order:
        """A job that never began starts from its case, as it was submitted."""
        folder, submission = run.folder, Submission.load(run.folder.path)
        if submission is not None and not folder.holds_run():
            defaults, plugins = submission.order, self._settings.plugin_paths
        else:
            last = LaunchSettings.load(folder)
            defaults = Order(launcher=run.seen.launcher, ranks=last.ranks, threads=last.threads)
            plugins = last.plugin_paths
        order = wish.order(defaults, self._settings.cores)
        case = folder.path / (order.case or folder.case.name)
        if wish.set:
            inquiry.expect_valid(inquiry.check(case, order.overrides, plugins))
            if order.case == "case.yaml":
                raise invalid("set", "This run never began. Submit the changed case instead.")
        confined = LaunchSettings(plugin_paths=plugins, confined=True)
        order = order.laid_out(engine.layout_of(case, order.overrides, confined))
        expect_room(order, self._settings.cores)
        return order


def _expect_allowed(run: Run, wish: Action) -> None:
    run.refresh()
    status = run.seen.status
    has_nothing_to_do = wish.action == "resume" and status.status == "completed" and not wish.set
    if has_nothing_to_do and "resume" in run.seen.actions:
        message = 'The run has completed. To go on, also give a later end in "set".'
    elif wish.action in run.seen.actions:
        return
    elif wish.action == "resume" and not status.is_active:
        message = "The run has no checkpoint to go on from, or its folder cannot be written."
    else:
        allowed = ", ".join(run.seen.actions) or "none"
        message = f'The run is {status.status}, so "{wish.action}" is not possible. '
        message += f"The possible actions are: {allowed}."
    raise RefusalError(HTTPStatus.CONFLICT, message)
