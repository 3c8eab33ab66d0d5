"""Elastic waves: plane ones, those of a point source, and the layer over a half-space."""

import math
import os

import numpy as np
import yaml

from cases import full_space
from driver import CONFIGS

# (time, velocity) of the highest and the lowest value in the semi-analytic seismogram of LOH.1.
LOH1_PEAKS = {
    "radial": [(4.0, 1.498), (3.672, -1.159)],
    "transverse": [(5.36, 1.114), (3.624, -1.437)],
    "vertical": [(4.704, 1.311), (3.728, -1.128)],
}


def test_plane_waves(study):
    axes = study.plot("coarse elements along an edge", "error of the velocity, L2")
    for degree in (2, 3, 4):
        runs = [
            study.run("plane-waves", overrides={"degree": degree, "parameters.fineness": level})
            for level in (2, 3)
        ]
        coarse, fine = (run.results["error"]["l2"] for run in runs)
        order = math.log2(coarse / fine)
        study.compare(f"Order at degree {degree}", order, degree + 1, within=0.3, relative=False)
        axes.semilogy(["4", "8"], [coarse, fine], "o-", label=f"degree {degree}")
    study.publish(
        "Plane elastic waves",
        """A pressure wave and a shear wave cross a periodic cube obliquely, through the hanging
        faces of a finer patch. The order is from the errors on two meshes.""",
        source="the exact waves, and an order of the degree + 1",
    )


def test_point_source(study):
    case = yaml.safe_load((CONFIGS / "point-source.yaml").read_text())
    xx, yy, zz, xy, xz, yz = case["physics"]["sources"][0]["moment"]
    moment = [[xx, xy, xz], [xy, yy, yz], [xz, yz, zz]]
    receiver = case["output"][0]["points"][0]
    times, computed = full_space.seismogram(study.run("point-source"))
    exact = full_space.velocity(receiver, times, moment, case["physics"], centre=0.5, width=0.1)
    axes = study.plot("time", "velocity at the receiver")
    for axis, ours, theirs in zip("xyz", computed, exact, strict=True):
        misfit = full_space.misfit(ours, theirs)
        study.bound(f"Misfit of the velocity along {axis}", misfit, within=0.02, relative=True)
        axes.plot(times, ours, label=f"weald, {axis}")
        axes.plot(times, theirs, "k:", lw=0.9, label="exact" if axis == "z" else "")
    study.publish(
        "A point source in a full space",
        """A moment tensor with all six components acts on a vertex of the mesh, two elements from
        the receiver. A misfit is the L2 norm of a seismogram's error over that of the exact one.""",
        source="the exact near, intermediate and far fields (Aki and Richards 2002, section 4.3)",
    )


def test_loh1(study):
    times, (x, y, z) = full_space.seismogram(study.run("loh1"))
    bearing = math.atan2(8, 6) - math.pi / 4
    cos, sin = math.cos(bearing), math.sin(bearing)
    computed = {"radial": cos * x + sin * y, "transverse": cos * y - sin * x, "vertical": z}
    for name, values in computed.items():
        for time, peak in LOH1_PEAKS[name]:
            near = np.flatnonzero(np.abs(times - time) < 0.1)
            at = near[np.argmax(values[near] * peak)]
            study.compare(f"Peak of {name} velocity, m/s", values[at], peak, within=0.1)
            study.compare("Its time, s", times[at], time, within=0.02, relative=False)
        axes = study.plot("time, s", f"{name} velocity, m/s")
        axes.plot(times[times > 1.5], values[times > 1.5], lw=0.9, label="weald")
        axes.plot(*zip(*LOH1_PEAKS[name], strict=True), "ko", label="quoted peaks")

    if path := os.environ.get("WEALD_LOH1_REFERENCE"):
        table = np.genfromtxt(path, delimiter=",", names=True)
        for name, values in computed.items():
            misfit = full_space.misfit(np.interp(table["time"], times, values), table[name])
            study.bound(f"Misfit of the {name} seismogram", misfit, within=0.1, relative=True)
    study.publish(
        "LOH.1, a layer over a half-space",
        """The velocity on the surface, 10 km from a strike-slip source whose moment rate is a
        Gaussian of width 0.06 s. Vertical is down. A misfit is the L2 norm of the error over that
        of the reference, over all 9 s and unfiltered. Those rows need the whole seismogram, which
        weald does not ship: [Shocks and waves](waves.md#loh1) says how to give it.""",
        source="""the semi-analytic solution of Day et al. (2001), as SW4 distributes it in
        `tools/LOH.1_prose3`, convolved with that Gaussian""",
    )
