"""The exact waves of a moment tensor at a point of an unbounded solid.

Aki and Richards, Quantitative Seismology, section 4.3: the near, intermediate and far fields.
"""

import numpy as np


def history(centre, width):
    """The expression of a moment whose rate is a Gaussian of unit area."""
    return f"(1 + erf((t - {centre}) / ({width} * sqrt(2)))) / 2"


def velocity(offset, times, moment, material, centre, width):
    """[component][time], at `offset` from a source of that history. `moment` is a 3 by 3 matrix."""
    alpha, beta = material["p_speed"], material["s_speed"]
    r = np.linalg.norm(offset)
    ray, times, moment = np.asarray(offset) / r, np.asarray(times), np.asarray(moment)
    radial, trace, turned = ray * (ray @ moment @ ray), ray * np.trace(moment), moment @ ray

    def rate(delay):
        lag = (times - delay - centre) / width
        return np.exp(-(lag**2) / 2) / (width * np.sqrt(2 * np.pi))

    def slope(delay):
        return -(times - delay - centre) / width**2 * rate(delay)

    places, weights = np.polynomial.legendre.leggauss(64)
    half = (r / beta - r / alpha) / 2
    delays = r / alpha + half * (1 + places)
    near = half * sum(w * delay * rate(delay) for w, delay in zip(weights, delays, strict=True))
    parts = [
        (15 * radial - 3 * trace - 6 * turned, near / r**4),
        (6 * radial - trace - 2 * turned, rate(r / alpha) / (alpha * r) ** 2),
        (trace + 3 * turned - 6 * radial, rate(r / beta) / (beta * r) ** 2),
        (radial, slope(r / alpha) / (alpha**3 * r)),
        (turned - radial, slope(r / beta) / (beta**3 * r)),
    ]
    return sum(np.outer(*part) for part in parts) / (4 * np.pi * material["density"])


def seismogram(run, point=0):
    """The times of a run's probes, and [component][time] of the velocity at one of them."""
    series = {key: np.array(column) for key, column in run.series("probes").items()}
    rows = series["point"] == point
    components = [column[rows] for key, column in series.items() if key.startswith("velocity")]
    return series["time"][rows], np.array(components)


def misfit(computed, exact):
    return np.linalg.norm(computed - exact) / np.linalg.norm(exact)
