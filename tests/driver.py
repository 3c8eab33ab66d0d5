"""Drives the `weald` command as a black box, and reads the run folders that it leaves.

run = weald.run({"mesh": ..., "physics": ...}, ranks=2, overrides={"degree": 6})
assert run.results["error"]["l2"] < 1e-6
"""

import csv
import itertools
import json
import os
import signal
import subprocess
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import yaml

ROOT = Path(__file__).resolve().parents[1]
CONFIGS = ROOT / "configs"
BUILT_WEALD = Path(os.environ.get("WEALD", ROOT / "build/bin/weald")).absolute()
TEST_PLUGINS = ("--plugin-path", BUILT_WEALD.parents[1] / "tests/plugins")
TIMEOUT_SECONDS = 900

Case = Path | str | Mapping[str, Any]
"""A case file, the text of one, or its tree."""


def wait_until(condition: Callable[[], object], seconds: float = 60, pause: float = 0.02) -> None:
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, f"the condition did not hold within {seconds} s"
        time.sleep(pause)


def is_alive(pid: int) -> bool:
    try:
        return "State:\tZ" not in Path(f"/proc/{pid}/status").read_text()
    except OSError:
        return False


class Invocation:
    """One use of the command, which may still be going."""

    def __init__(self, process: subprocess.Popen, stdout: Path, stderr: Path) -> None:
        self.process = process
        self._stdout = stdout
        self._stderr = stderr

    @property
    def stdout(self) -> str:
        return self._stdout.read_text(errors="replace")

    @property
    def stderr(self) -> str:
        return self._stderr.read_text(errors="replace")

    @property
    def output(self) -> str:
        return self.stdout + self.stderr

    def wait(self, expect: int = 0):
        code = self.process.wait(TIMEOUT_SECONDS)
        assert code == expect, f"exit {code} instead of {expect}:\n{self.output}"
        return self


class Run(Invocation):
    """A `weald run` or `weald resume`, with its folder."""

    def __init__(self, folder: Path, invocation: Invocation) -> None:
        super().__init__(invocation.process, invocation._stdout, invocation._stderr)
        self.folder = folder

    @property
    def summary(self) -> dict[str, Any]:
        return json.loads((self.folder / "summary.json").read_text())

    @property
    def results(self) -> dict[str, Any]:
        return self.summary["results"]

    @property
    def log(self) -> str:
        return (self.folder / "log.txt").read_text()

    @property
    def warnings(self) -> str:
        return "\n".join(event["message"] for event in self.events("warning"))

    def events(self, kind: str | None = None) -> list[dict[str, Any]]:
        """The events so far, or those of one type."""
        path = self.folder / "events.jsonl"
        lines = path.read_bytes().splitlines(keepends=True) if path.exists() else []
        events = [json.loads(line) for line in lines if line.endswith(b"\n")]
        return [event for event in events if kind is None or event["type"] == kind]

    def series(self, name: str) -> dict[str, list[float]]:
        """The columns of `series/NAME.csv`."""
        with (self.folder / "series" / f"{name}.csv").open(newline="") as file:
            header, *rows = csv.reader(file)
        return {key: [float(row[index]) for row in rows] for index, key in enumerate(header)}

    def wait_for_step(self, step: int) -> "Run":
        def reached() -> bool:
            ended = self.process.poll() is not None
            if any(event["step"] >= step for event in self.events("step")):
                return True
            assert not ended, f"the run ended before step {step}:\n{self.output}"
            return False

        wait_until(reached, TIMEOUT_SECONDS)
        return self


class Weald:
    """The command, with `folder` as its working directory. Use it as a context manager."""

    def __init__(self, folder: Path, program: Sequence[str | Path] = (BUILT_WEALD,)) -> None:
        self.folder = folder
        self.program = [str(word) for word in program]
        self.environment = dict(os.environ)
        self._processes: list[subprocess.Popen] = []
        self._numbers = itertools.count()

    def __enter__(self) -> "Weald":
        return self

    def __exit__(self, *_exception: object) -> None:
        for process in self._processes:
            while process.poll() is None:  # The second interrupt kills a run with all its ranks.
                process.send_signal(signal.SIGINT)
                time.sleep(0.1)

    def __call__(self, *arguments: object, expect: int = 0) -> Invocation:
        """Runs any command to its end, as in `weald("check", path)`."""
        return self.spawn(*arguments).wait(expect)

    def spawn(self, *arguments: object) -> Invocation:
        stdout, stderr = self._fresh("stdout", ".txt"), self._fresh("stderr", ".txt")
        with stdout.open("wb") as out, stderr.open("wb") as err:
            process = subprocess.Popen(
                [*self.program, *map(str, arguments)],
                cwd=self.folder,
                env=self.environment,
                stdin=subprocess.DEVNULL,
                stdout=out,
                stderr=err,
            )
        self._processes.append(process)
        return Invocation(process, stdout, stderr)

    def case_file(self, case: Case) -> Path:
        if isinstance(case, Path):
            return case
        path = self._fresh("case", ".yaml")
        path.write_text(case if isinstance(case, str) else yaml.safe_dump(case, sort_keys=False))
        return path

    def start(
        self,
        case: Case,
        *options: object,
        ranks: int = 1,
        overrides: Mapping[str, Any] | None = None,
        folder: Path | None = None,
    ) -> Run:
        """Starts a run without waiting. `overrides` maps dotted keys to values; None deletes."""
        folder = folder or self._fresh("run")
        arguments = [self.case_file(case), "-n", ranks, "-o", folder, *_set_flags(overrides)]
        return Run(folder, self.spawn("run", *arguments, *options))

    def run(self, case: Case, *options: object, expect: int = 0, **settings: Any) -> Run:
        """As `start`, and waits for the exit code `expect`."""
        return self.start(case, *options, **settings).wait(expect)

    def resume(
        self,
        folder: Path,
        *options: object,
        ranks: int | None = None,
        overrides: Mapping[str, Any] | None = None,
        expect: int = 0,
    ) -> Run:
        arguments = [folder, *(["-n", ranks] if ranks else []), *_set_flags(overrides), *options]
        return Run(folder, self.spawn("resume", *arguments)).wait(expect)

    def _fresh(self, stem: str, suffix: str = "") -> Path:
        return self.folder / f"{stem}-{next(self._numbers)}{suffix}"


def _set_flags(overrides: Mapping[str, Any] | None) -> list[str]:
    return [f"--set={key}={json.dumps(value)}" for key, value in (overrides or {}).items()]
