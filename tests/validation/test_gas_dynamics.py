"""The Euler equations: a smooth vortex, shock tubes and a blast."""

import math

import numpy as np

from gas import TORO, blast

LEVELS = {1: (3, 4, 5), 2: (3, 4, 5), 3: (2, 3, 4), 4: (2, 3, 4), 5: (2, 3, 4)}


def test_isentropic_vortex(study):
    axes = study.plot("elements each way", "L2 error of the density")
    for degree, levels in LEVELS.items():
        keys = {"degree": degree, "time.end": 1}
        runs = [study.run("isentropic-vortex", 1, keys | {"mesh.level": it}) for it in levels]
        errors = [run.results["error"]["l2"] for run in runs]
        order = math.log2(errors[-2] / errors[-1])
        study.compare(f"Order at degree {degree}", round(order, 2), degree + 1, 0.35, False)
        axes.loglog([5 * 2**it for it in levels], errors, "o-", label=f"degree {degree}")
    axes.set_xticks([20, 40, 80, 160], ["20", "40", "80", "160"])
    axes.minorticks_off()
    study.publish(
        "Isentropic vortex",
        """A vortex that a stream carries along, with the limiter on. Each order is from the two
        finest meshes of its degree.""",
        source="the exact solution, which is the initial state moved",
    )


def test_shock_tubes(study):
    x = np.linspace(0.0005, 0.9995, 1000)
    for name, (tube, pressure) in TORO.items():
        seen = study.run("shock-tube", 1, {} if name == "Sod" else tube.overrides()).results[
            "probes"
        ]
        exact = tube.exact(x)
        error = np.abs(seen["density"] - exact["density"]).mean() / exact["density"].max()
        study.bound(f"{name}: mean error of the density", error, within=5e-3, relative=True)
        if name != "Near vacuum":
            between = np.array(seen["pressure"])[exact["pressure"] == tube.stars()[0].pressure]
            study.compare(f"{name}: pressure between the waves", np.median(between), pressure, 2e-3)
        if name != "Right blast":
            axes = study.plot("x", f"density: {name}")
            axes.plot(x, exact["density"], "k-", lw=0.7, label="exact" * (name == "Sod"))
            axes.plot(x, seen["density"], lw=1, label="weald" * (name == "Sod"))
    study.publish(
        "Shock tubes",
        """Five Riemann problems on 100 elements of degree 3. Each error is over the largest
        density, and each pressure is the median between the outer waves. The right blast is not
        drawn.""",
        source="""the tests and pressures of Toro, *Riemann Solvers and Numerical Methods for Fluid
        Dynamics*, chapter 4, and the exact solver in `tests/gas.py`, which reproduces them""",
    )


def test_blast(study):
    run = study.run("blast", ranks=1)
    radii, exact = blast(energy=1, time=run.summary["time"])
    axes = study.plot("radius", "density")
    axes.plot([*radii[::10], radii[-1], radii[-1], 1], [*exact[::10], 6, 1, 1], "k-", lw=0.7)
    r = np.linspace(0.001, 0.999, 500)
    for line in ("axis", "diagonal"):
        density = np.array(run.results[line]["density"])
        front = r[density > 3][-1]
        study.compare(f"Radius of the shock on the {line}", front, round(radii[-1], 4), 0.01)
        error = np.abs(density - np.interp(r, radii, exact, right=1)).mean() / 6
        study.bound(f"Mean error of the density on the {line}", error, 0.01, relative=True)
        axes.plot(r, density, lw=1, label=line)
    for key, name in (("mass", "mass"), ("total", "energy")):
        values = np.array(run.series("integrals")[key])
        study.bound(f"Relative drift of the {name}", np.ptp(values) / values[0], within=1e-12)
    study.publish(
        "Cylindrical blast, adaptive",
        """A strong shock from a small disc, on a mesh that follows it through three levels. The
        mean errors are over the largest exact density, which is 6.""",
        source="the similarity solution of Sedov and Taylor, which `tests/gas.py` integrates",
    )
