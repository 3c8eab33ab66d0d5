"""The seismogram of a buried source under one layer, by summing plane waves.

Each frequency and horizontal wavenumber k is a small linear system for the amplitudes of the waves
that go up and down. The frequencies are complex, which moves the poles of the surface waves off the
path, so that equal steps in k converge. The axis z points down from the free surface.
"""

import numpy as np

UP, DOWN = 1, -1


def plane_waves(material, k, s, sign):
    """The P, SV and SH waves exp(i k x + sign nu z + s t): their nu, and their states as columns.

    A state is the displacement along x, y and z, and then the traction on a level plane.
    """
    density, alpha, beta = material
    mu, lame = density * beta**2, density * (alpha**2 - 2 * beta**2)
    nu = np.sqrt(k[:, None] ** 2 + (s / np.array([alpha, beta, beta])) ** 2)
    dx, dz = 1j * k[:, None], sign * nu
    p, sv, sh = np.eye(3)
    u, v, w = dx * p - dz * sv, sh + 0 * dz, dz * p + dx * sv
    traction = [mu * (dz * u + dx * w), mu * dz * v, lame * dx * u + (lame + 2 * mu) * dz * w]
    return nu, np.stack([u, v, w, *traction], axis=1)


def surface_motion(layer, base, thickness, depth, k, s):
    """[k][component][direction], where the traction along x or y jumps by one at the depth."""
    nu, rising = plane_waves(base, k, s, UP)
    sinking = plane_waves(base, k, s, DOWN)[1]
    jumps = np.broadcast_to(np.eye(6)[:, 3:5], (len(k), 6, 2))
    sent = np.linalg.solve(np.block([-rising, sinking]), jumps)[:, :3]
    arriving = rising * np.exp(-nu * (depth - thickness))[:, None] @ sent

    nu, up = plane_waves(layer, k, s, UP)
    down = plane_waves(layer, k, s, DOWN)[1]
    crossing = np.exp(-nu * thickness)[:, None]
    top = np.block([up * crossing, down, 0 * sinking])
    mismatch = np.block([up, down * crossing, -sinking])
    system = np.concatenate([top[:, 3:], mismatch], axis=1)
    no_traction = np.zeros((len(k), 3, 2))
    return top[:, :3] @ np.linalg.solve(system, np.concatenate([no_traction, arriving], axis=1))


def velocity(receiver, times, moment, depth, layer, base, thickness, centre, width):
    """[component][time] at (x, y) on the surface, from a source at (0, 0, depth) in the base.

    `moment` is the 2 by 2 horizontal part of a tensor that has no other. Its rate is a Gaussian of
    unit area. A material is (density, p_speed, s_speed).
    """
    period, highest = 2 * max(times), 5 / width
    frequencies = 6 / period + 1j * np.arange(0, highest, 2 * np.pi / period)
    step = 2 * np.pi / (np.hypot(*receiver) + base[1] * period)
    k = np.arange(step, highest / base[2] + 12 / (depth - thickness), step)

    angles = np.linspace(0, 2 * np.pi, int(k[-1] * np.hypot(*receiver)) + 64, endpoint=False)
    cos, sin, zero = np.cos(angles), np.sin(angles), 0 * angles
    frames = np.array([[cos, sin, zero], [-sin, cos, zero], [zero, zero, zero + 1]])
    pulls = np.einsum("ia,ij,dja->da", frames[0, :2], moment, frames[:2, :2])
    phases = np.exp(1j * np.outer(k, receiver @ frames[0, :2]))
    area = k * step / (2 * np.pi * len(angles))
    weights = np.einsum("k,ka,da,cia->kcdi", 1j * k * area, phases, pulls, frames, optimize=True)

    motions = (surface_motion(layer, base, thickness, depth, k, s) for s in frequencies)
    spectrum = np.array([np.einsum("kcd,kcdi->i", motion, weights) for motion in motions])
    spectrum[0] /= 2
    lags = np.asarray(times) - centre
    pulses = np.exp(np.outer(frequencies, lags) + (frequencies[:, None] * width) ** 2 / 2)
    return 2 / period * (spectrum.T @ pulses).real
