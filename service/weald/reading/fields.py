"""One file of the output `hdf5`, as NumPy arrays."""

import json
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from math import inf
from os import PathLike
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike, NDArray

from weald.errors import WealdError
from weald.reading.decoder import Decoder, Region, field_arguments, region_arguments


@dataclass(frozen=True)
class FieldInfo:
    components: tuple[str, ...]
    codec: str
    ratio: float
    error: float
    """The largest at any node."""


class Fields(Mapping[str, NDArray[np.float64]]):
    """`fields["velocity"]` is shaped [element, node, component], and decoded anew each time."""

    def __init__(
        self, path: str | PathLike[str], plugin_paths: Iterable[str | PathLike[str]] = ()
    ) -> None:
        self.path = Path(path)
        self._decoder = Decoder(self.path.absolute(), [Path(it) for it in plugin_paths])
        found = json.loads(self._decoder.call("describe"))
        self.step: int = found["step"]
        self.time: float = found["time"]
        self.dimension: int = found["dimension"]
        self.degree: int = found["degree"]
        self.elements: int = found["elements"]
        self.info = {
            name: FieldInfo(
                tuple(it["components"]),
                it["codec"],
                it["ratio"],
                inf if it["error"] is None else it["error"],
            )
            for name, it in found["fields"].items()
        }

    def __getitem__(self, name: str) -> NDArray[np.float64]:
        if name not in self:
            raise KeyError(f'{self.path} has no field "{name}", but {", ".join(self)}.')
        return self.read(name)

    def __contains__(self, name: object) -> bool:
        return name in self.info or any(name in it.components for it in self.info.values())

    def __iter__(self) -> Iterator[str]:
        return iter(self.info)

    def __len__(self) -> int:
        return len(self.info)

    __eq__ = object.__eq__  # A mapping's would decode both, and then fail on the arrays.
    __hash__ = object.__hash__

    def __repr__(self) -> str:
        return f"<Fields {', '.join(self)} at step {self.step}, in {self.path}>"

    @property
    def coordinates(self) -> NDArray[np.float64]:
        """[element, node, direction]."""
        return self.read("coordinates")

    def read(
        self, name: str, region: Region | None = None, preview: bool = False
    ) -> NDArray[np.float64]:
        """A field, one of its components or "coordinates", as [element, node, component].

        With a `region`, only the elements that reach into it. A `preview` is coarser and quicker.
        """
        words = [*field_arguments([name]), *region_arguments(region)]
        values = _doubles(self._decoder.call("read", *words, preview=preview))
        return values.reshape(-1, (self.degree + 1) ** self.dimension, self._width(name))

    def sample(self, name: str, points: ArrayLike, preview: bool = False) -> NDArray[np.float64]:
        """From [..., direction] to [..., component]. A point outside the mesh gives NaN."""
        given = np.asarray(points, np.float64)
        if given.ndim == 0 or not self.dimension <= given.shape[-1] <= 3:
            raise WealdError(
                f"Each point needs {self.dimension} coordinates, along the last axis. "
                f"These have the shape {given.shape}."
            )
        padded = np.zeros((*given.shape[:-1], 3))
        padded[..., : given.shape[-1]] = given
        words = field_arguments([name])
        values = self._decoder.call("sample", *words, preview=preview, given=padded.tobytes())
        return _doubles(values).reshape(*given.shape[:-1], self._width(name))

    def _width(self, name: str) -> int:
        if name == "coordinates":
            return self.dimension
        return len(self.info[name].components) if name in self.info else 1


def _doubles(content: bytes) -> NDArray[np.float64]:
    return np.frombuffer(content, np.float64).copy()
