"""Elastic waves: plane ones, those of a point source, and the layer over a half-space."""

import math

import numpy as np
import yaml

from cases import full_space
from driver import CONFIGS
from validation import layered_ground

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
    exact = full_space.velocity(receiver, times, moment, case["physics"], centre=0.9, width=0.2)
    axes = study.plot("time", "velocity at the receiver")
    for axis, ours, theirs in zip("xyz", computed, exact, strict=True):
        misfit = full_space.misfit(ours, theirs)
        study.bound(f"Misfit of the velocity along {axis}", misfit, within=0.02, relative=True)
        axes.plot(times, ours, label=f"weald, {axis}")
        axes.plot(times, theirs, "k:", lw=0.9, label="exact" if axis == "z" else "")
    study.publish(
        "A point source in a full space",
        """A moment tensor with all six components acts on a vertex of the mesh, two elements from
        the receiver. A misfit is the L2 norm of the error over that of the exact seismogram.""",
        source="the exact near, intermediate and far fields (Aki and Richards 2002, section 4.3)",
    )


def along_the_ray(velocity, bearing):
    cos, sin = math.cos(bearing), math.sin(bearing)
    x, y, z = velocity
    return {"radial": cos * x + sin * y, "transverse": cos * y - sin * x, "vertical": z}


def test_loh1(study):
    times, velocity = full_space.seismogram(study.run("loh1"))
    computed = along_the_ray(velocity, math.atan2(8, 6) - math.pi / 4)
    ground = {"layer": (2600, 4000, 2000), "base": (2700, 6000, 3464), "thickness": 1000}
    source = {"moment": 1e18 * (1 - np.eye(2)), "depth": 2000, "centre": 0.36, "width": 0.06}
    summed = layered_ground.velocity(np.array([6000, 8000]), times, **ground, **source)
    for name, exact in along_the_ray(summed, math.atan2(8, 6)).items():
        values = computed[name]
        misfit = full_space.misfit(values, exact)
        study.bound(f"Misfit of the {name} seismogram", misfit, within=0.15, relative=True)
        for time, peak in LOH1_PEAKS[name]:
            near = values[np.abs(times - time) < 0.03]
            study.compare(f"Its peak at {time} s", near[np.argmax(near * peak)], peak, within=0.1)
        axes = study.plot("time, s", f"{name} velocity, m/s")
        late = times > 1.5
        axes.plot(times[late], exact[late], "k-", lw=0.6, label="semi-analytic")
        axes.plot(times[late], values[late], lw=0.9, label="weald")
        axes.plot(*zip(*LOH1_PEAKS[name], strict=True), "ko", label="published peaks")
    study.publish(
        "LOH.1, a layer over a half-space",
        """The velocity on the surface, 10 km from a strike-slip source whose moment rate is a
        Gaussian of width 0.06 s. Vertical is down. A misfit is the L2 norm of the error over that
        of the semi-analytic seismogram, over all 9 s and unfiltered. The mesh is what two cores
        run in minutes, and limits the misfit: the layer's
        shortest waves span half an element.""",
        source="""the sum of plane waves in `tests/validation/layered_ground.py`. The peaks are
        those of Day et al. (2001), as SW4 distributes their solution in `tools/LOH.1_prose3`""",
    )
