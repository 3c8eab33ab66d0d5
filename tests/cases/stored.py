"""Cases that store fields, and a look at their files with h5py."""

import h5py
import numpy as np

WAVELET = {"type": "wavelet", "tolerance": 1e-6}


def hdf5(name="hdf5", **options):
    return {"type": "hdf5", "name": name, **options}


def painted(dimension, degree, u, *output, **mesh):
    """`u` at step 0, in a unit box with hanging faces."""
    box = {"type": "box", "min": [0] * dimension, "max": [1] * dimension, "level": 5 - dimension}
    box["refine"] = [{"where": "x + y < 0.3", "level": 6 - dimension}]
    physics = {"diffusivity": 1, "initial": {"u": u}, "boundary": {"default": {"flux": 0}}}
    return {
        "mesh": box | mesh,
        "degree": degree,
        "physics": {"type": "advection-diffusion", **physics},
        "time": {"steps": 0, "dt": 0.01},
        "output": list(output),
    }


def newest(run, name="hdf5"):
    return max(run.folder.glob(f"fields/{name}-[0-9]*.h5"))


def dataset(path, name):
    with h5py.File(path) as file:
        return file[name][...]


def directions(path):
    return np.moveaxis(dataset(path, "coordinates"), -1, 0)
