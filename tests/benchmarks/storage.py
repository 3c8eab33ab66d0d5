"""Prints the tables of docs/fields.md. Usage: storage.py WEALD [SECTION...]

The vortex at t = 10 takes some minutes to compute, and is then kept beside the build.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from typing import Any

import numpy as np
from numpy.polynomial import legendre
from numpy.typing import NDArray

import weald
from targets import CONFIGS, Row, print_table, show
from weald.reading.run import Run

CASE = CONFIGS / "taylor-green-1600.yaml"
RATIOS = (10, 30, 60, 120)
Options = dict[str, Any]


@dataclass(frozen=True)
class Bench:
    weald: Path
    scratch: Path

    @property
    def vortex(self) -> Path:
        folder = self.weald.parents[1] / "vortex"
        if not list(folder.glob("fields/*.h5")):
            words = (
                ["resume", str(folder)]
                if folder.exists()
                else ["run", str(CASE), "-o", str(folder)]
            )
            self._call(*words, "-n", str(os.cpu_count()), "--set=output=[hdf5]")
        return weald.open(folder).fields().path

    def run(self, steps: int, output: list[Options], **keys: object) -> Run:
        """From the vortex on, on one rank."""
        folder = Path(tempfile.mkdtemp(dir=self.scratch), "run")
        keys = {"physics.initial": {"from": str(self.vortex)}, "checkpoint": None, **keys}
        keys |= {"time": {"steps": steps}, "output": output}
        settings = [f"--set={key}={json.dumps(value)}" for key, value in keys.items()]
        self._call("run", str(CASE), "-o", str(folder), *settings)
        return weald.open(folder)

    def _call(self, *words: str) -> None:
        subprocess.run([self.weald, *words], check=True, stdout=subprocess.DEVNULL)


def hdf5(codec: object = "none", name: str = "hdf5", **options: object) -> Options:
    return {"type": "hdf5", "name": name, "codec": codec, **options}


def seconds_in(run: Run, *path: str) -> float:
    node: Any = {"children": run.events("timers")["tree"][-1]}
    for name in path:
        node = next(child for child in node["children"] if child["name"] == name)
    return float(node["max"])


def dissipation(velocity: NDArray[np.float64]) -> float:
    """Up to a factor: the integral of the vorticity's square over equal cubes."""
    n = round(velocity.shape[1] ** (1 / 3))
    top = legendre.Legendre.basis(n - 1)
    nodes = np.concatenate([[-1], top.deriv().roots(), [1]])
    slopes = legendre.legvander(nodes, n - 2) @ legendre.legder(np.eye(n))
    derivative = slopes @ np.linalg.inv(legendre.legvander(nodes, n - 1))
    cubes = velocity.reshape(-1, n, n, n, 3)

    def slope(i: int, d: int) -> Any:
        return np.moveaxis(np.tensordot(derivative, cubes[..., i], (1, 3 - d)), 0, 3 - d)

    squares = sum((slope(i, (i + 1) % 3) - slope((i + 1) % 3, i)) ** 2 for i in range(3))
    return float(np.einsum("ekji,k,j,i->", squares, *[1 / top(nodes) ** 2] * 3))


def codecs(bench: Bench) -> Iterator[Row]:
    chosen: Options = {"zstd": "zstd"}
    chosen |= {
        f"{it}{ratio}": {"type": it, "ratio": ratio}
        for it in ("zfp", "wavelet")
        for ratio in RATIOS
    }
    chosen |= {f"{it}-bound": {"type": it, "tolerance": 1e-3} for it in ("zfp", "wavelet")}
    outputs = [
        hdf5(codec, name, fields="velocity", geometry="none") for name, codec in chosen.items()
    ]
    runs = [bench.run(0, [hdf5(fields="velocity"), *outputs]) for _ in range(3)]
    exact = runs[0].fields("hdf5")["velocity"]
    show("Codec", "Ratio", "PSNR", "Largest error", "Dissipation", "Encoding", is_header=True)
    psnr, seconds = {}, {}
    for name, codec in chosen.items():
        stored = runs[0].fields(name)
        decoded, info = stored["velocity"], stored.info["velocity"]
        noise = np.sqrt(np.mean((decoded - exact) ** 2))
        psnr[name] = 20 * np.log10(np.ptp(exact) / noise) if noise else np.inf
        seconds[name] = min(seconds_in(run, "output", name, "encoding") for run in runs)
        show(
            f"`{info.codec}`" + ", `tolerance: 1e-3`" * ("tolerance" in codec),
            f"{info.ratio:.3g}",
            f"{psnr[name]:.1f} dB",
            f"{info.error:.2g}",
            f"{dissipation(decoded) / dissipation(exact) - 1:+.2%}",
            f"{exact.nbytes / seconds[name] / 1e6:.0f} MB/s",
        )
    ours, theirs = "wavelet60", "zfp60"
    measured = f"{psnr[ours]:.1f} against {psnr[theirs]:.1f} dB"
    yield Row(
        "`wavelet` over `zfp` at 60:1", measured, psnr[ours] - psnr[theirs], "dB", at_least=10
    )
    measured = f"{seconds[ours]:.3f} against {seconds[theirs]:.3f} s"
    yield Row("its time", measured, seconds[ours] / seconds[theirs], "times", at_most=3)


def throughput(bench: Bench) -> Iterator[Row]:
    """The run waits for a last sample until it is synced, as `dd` does with conv=fsync."""
    ours, theirs = [], []
    for _ in range(5):
        keys = {
            "mesh.level": 3,
            "physics.initial": {"velocity": ["sin(x) * cos(y)", "-cos(x) * sin(y)", 0]},
        }
        run = bench.run(0, [hdf5(fields=["velocity", "pressure"])], **keys)
        size = sum(path.stat().st_size for path in run.path.glob("fields/*"))
        ours.append(size / seconds_in(run, "output"))
        subprocess.run(["rm", "-r", run.path], check=True)
        target = bench.scratch / "dd"
        words = ["dd", "if=/dev/zero", f"of={target}", "bs=1M", f"count={size >> 20}", "conv=fsync"]
        start = time.monotonic()
        subprocess.run(words, check=True, capture_output=True)
        theirs.append((size >> 20 << 20) / (time.monotonic() - start))
        target.unlink()
    measured = (
        f"{size / 1e6:.0f} MB at {median(ours) / 1e6:.0f} MB/s; `dd` {median(theirs) / 1e6:.0f}"
    )
    yield Row(
        "plain output", measured, 100 * median(ours) / median(theirs), "% of `dd`", at_least=70
    )


def overlap(bench: Bench) -> Iterator[Row]:
    """Each step after a sample is held against its neighbours, since the writer slows it."""
    every: Options = {"every": {"steps": 20}}
    cases: dict[str, tuple[list[Options], Options]] = {
        "plain": ([hdf5(**every)], {}),
        "`zstd`": ([hdf5("zstd", **every)], {}),
        "`wavelet` at 60:1": ([hdf5({"type": "wavelet", "ratio": 60}, **every)], {}),
        "a checkpoint": ([], {"checkpoint": [{"type": "disk", **every}]}),
    }
    alone = bench.run(3, []).summary["peak_rss_bytes"]
    for name, (output, keys) in cases.items():
        run = bench.run(110, output, **keys)
        gaps = np.diff(run.events("step")["timestamp"])[29:109].reshape(4, 20)
        usual = np.median(gaps, axis=1)
        added = np.median(gaps[:, 10:14].sum(axis=1) - 4 * usual)
        measured = f"{added * 1e3:.0f} ms, beside steps of {np.median(usual) * 1e3:.0f} ms"
        yield Row(
            f"{name}, every 20 steps",
            measured,
            100 * added / (20 * np.median(usual)),
            "% more",
            at_most=5,
        )
        if output:
            more = (
                bench.run(3, [output[0] | {"every": {"steps": 1}}]).summary["peak_rss_bytes"]
                - alone
            )
            fields = sum(values.nbytes for values in run.fields().values())
            yield Row("its memory", f"{more / 2**20:.0f} MiB", more / fields, "copies", at_most=1)


SECTIONS: dict[str, Callable[[Bench], Iterator[Row]]] = {
    section.__name__: section for section in (codecs, throughput, overlap)
}


def main(arguments: Sequence[str]) -> int:
    command, *names = arguments
    program = Path(command).absolute()
    with tempfile.TemporaryDirectory(dir=program.parents[1]) as scratch:
        bench = Bench(program, Path(scratch))
        rows = [row for name in names or SECTIONS for row in SECTIONS[name](bench)]
    print()
    return print_table(rows)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
