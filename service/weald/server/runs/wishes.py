"""The bodies of requests, and what can be said against them without asking the engine."""

import json
import re
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, JsonValue

from weald.errors import WealdError, unknown_name
from weald.launchers import available_launchers
from weald.launchers.durations import parse_time_limit
from weald.server.refusal import invalid
from weald.server.runs.order import Order

_KEY = re.compile(r"[^\s=-][^=]*")
_SLURM_NAME = re.compile(r"\w[\w.,@+-]{0,199}")
_LONGEST_OVERRIDES_BYTES = 100_000  # They become arguments of a command.
_RANKS_FOR_A_CORE = 32


class Launch(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)

    ranks: Annotated[int, Field(ge=1, le=10**7)] | None = None
    threads: Annotated[int, Field(ge=1, le=1024)] | None = None
    launcher: str | None = None
    set: dict[str, JsonValue] | None = None
    time: str | None = None
    account: str | None = None
    partition: str | None = None

    def overrides(self) -> tuple[str, ...]:
        """KEY=VALUE for each key of `set`. JSON is YAML too."""
        overrides = []
        for key, value in (self.set or {}).items():
            if not (_KEY.fullmatch(key) and key.isprintable()):
                raise invalid("set", f'"{key}" is not a key. One is a dotted path, like time.end.')
            text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
            if "\0" in text:
                raise invalid(key, f"The value of {key} has a NUL character.")
            overrides.append(f"{key}={text}")
        if len("".join(overrides).encode()) > _LONGEST_OVERRIDES_BYTES:
            raise invalid("set", "The values in set are too long. Put them in the case.")
        return tuple(overrides)

    def order(self, defaults: Order, cores: int) -> Order:
        """`defaults` has what this launch leaves out, and overrides that come before its own."""
        launcher, ranks = self.launcher or defaults.launcher, self.ranks or defaults.ranks
        if launcher not in (available := available_launchers()):
            raise invalid("launcher", str(unknown_name("launcher", launcher, available)))
        self._check_batch_options(launcher)
        order = Order(
            launcher=launcher,
            ranks=ranks,
            threads=self.threads or defaults.threads,
            case=defaults.case,
            overrides=defaults.overrides + self.overrides(),
            time=self.time or defaults.time,
            account=self.account or defaults.account,
            partition=self.partition or defaults.partition,
        )
        expect_room(order, cores)
        return order

    def _check_batch_options(self, launcher: str) -> None:
        names = {"account": self.account, "partition": self.partition}
        for key, value in {"time": self.time, **names}.items():
            if value and launcher == "local":
                raise invalid(key, f'{key} is for the launcher "slurm". Leave it out, or use that.')
        for key, value in names.items():
            if value and not _SLURM_NAME.fullmatch(value):
                raise invalid(key, f'"{value}" cannot name a Slurm {key}.')
        if self.time:
            try:
                parse_time_limit(self.time, "time")
            except WealdError as error:
                raise invalid("time", str(error)) from None


def expect_room(order: Order, cores: int) -> None:
    if order.launcher == "local" and order.cores > (most := _RANKS_FOR_A_CORE * cores):
        also = ", spares and teams included" if order.extra_processes else ""
        also += ", each thread counted as one" if order.threads > 1 else ""
        raise invalid(
            "ranks", f"This machine runs at most {most} ranks{also}. Use fewer, or a scheduler."
        )


class NewRun(Launch):
    case: str
    name: Annotated[str, Field(max_length=200)] | None = None
    files: Annotated[dict[str, str], Field(max_length=1000)] | None = None


class Action(Launch):
    action: Literal["stop", "checkpoint", "resume", "set"]
