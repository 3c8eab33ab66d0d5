"""Exact solutions for an ideal gas: the Riemann problem, and the cylindrical blast."""

from dataclasses import dataclass

import numpy as np

GAMMA = 1.4


@dataclass(frozen=True)
class Gas:
    density: float
    velocity: float
    pressure: float

    @property
    def sound(self) -> float:
        return (GAMMA * self.pressure / self.density) ** 0.5

    def mirrored(self) -> "Gas":
        return Gas(self.density, -self.velocity, self.pressure)

    def behind(self, pressure: float) -> "Gas":
        """Behind the shock or the rarefaction that runs leftwards into this gas."""
        ratio = pressure / self.pressure
        if ratio > 1:
            mu = (GAMMA - 1) / (GAMMA + 1)
            density = self.density * (ratio + mu) / (mu * ratio + 1)
            slowing = ((pressure - self.pressure) * (1 / self.density - 1 / density)) ** 0.5
            return Gas(density, self.velocity - slowing, pressure)
        sound = self.sound * ratio ** ((GAMMA - 1) / (2 * GAMMA))
        velocity = self.velocity + 2 * (self.sound - sound) / (GAMMA - 1)
        return Gas(self.density * ratio ** (1 / GAMMA), velocity, pressure)

    def seen_at(self, speed: float, star: "Gas") -> "Gas":
        """At x / t = `speed`, left of the contact."""
        if star.pressure > self.pressure:
            gained = star.density * star.velocity - self.density * self.velocity
            return self if speed < gained / (star.density - self.density) else star
        if speed >= star.velocity - star.sound:
            return star
        sound = (2 * self.sound + (GAMMA - 1) * (self.velocity - speed)) / (GAMMA + 1)
        return self.behind(self.pressure * min(sound / self.sound, 1) ** (2 * GAMMA / (GAMMA - 1)))


@dataclass(frozen=True)
class Tube:
    """Two gases that meet at x = 0.5."""

    left: Gas
    right: Gas
    end: float

    def stars(self) -> tuple[Gas, Gas]:
        """On either side of the contact, by bisection of their pressure."""
        low, high = 1e-12, 1e12
        for _ in range(100):
            pressure = (low * high) ** 0.5
            left = self.left.behind(pressure)
            right = self.right.mirrored().behind(pressure).mirrored()
            low, high = (pressure, high) if left.velocity > right.velocity else (low, pressure)
        return left, right

    def exact(self, places) -> dict[str, np.ndarray]:
        """At the end, by the names of weald's components."""
        left, right = self.stars()
        gases = [
            self.left.seen_at(speed, left)
            if speed < left.velocity
            else self.right.mirrored().seen_at(-speed, right.mirrored()).mirrored()
            for speed in (np.asarray(places) - 0.5) / self.end
        ]
        columns = np.array([(gas.density, gas.velocity, gas.pressure) for gas in gases]).T
        return dict(zip(("density", "velocity_x", "pressure"), columns, strict=True))

    def overrides(self) -> dict[str, float]:
        """For configs/shock-tube.yaml."""
        sides = {"left": vars(self.left), "right": vars(self.right)}
        keys = {f"parameters.{k}_{side}": v for side in sides for k, v in sides[side].items()}
        return keys | {"time.end": self.end}


# Toro, Riemann Solvers and Numerical Methods for Fluid Dynamics, chapter 4: the five tests, and the
# pressure between their waves.
TORO = {
    "Sod": (Tube(Gas(1, 0, 1), Gas(0.125, 0, 0.1), 0.25), 0.30313),
    "Near vacuum": (Tube(Gas(1, -2, 0.4), Gas(1, 2, 0.4), 0.15), 0.00189),
    "Left blast": (Tube(Gas(1, 0, 1000), Gas(1, 0, 0.01), 0.012), 460.894),
    "Right blast": (Tube(Gas(1, 0, 0.01), Gas(1, 0, 100), 0.035), 46.0950),
    "Colliding shocks": (
        Tube(Gas(5.99924, 19.5975, 460.894), Gas(5.99242, -6.19633, 46.095), 0.035),
        1691.64,
    ),
}


def blast(energy: float, time: float) -> tuple[np.ndarray, np.ndarray]:
    """Radii up to the shock's and the density there, for a line blast in cold gas of density one.

    The similarity equations are integrated inwards from the shock, whose radius and speed are one.
    """

    def slopes(radius: float, state: np.ndarray) -> np.ndarray:
        density, velocity, pressure = state
        drift = velocity - radius
        system = [[drift, density, 0], [0, drift, 1 / density], [0, GAMMA * pressure, drift]]
        spreading = velocity / radius
        return np.linalg.solve(
            system, [-density * spreading, velocity, pressure * (2 - GAMMA * spreading)]
        )

    radii = np.linspace(1, 0.05, 2000)
    step = radii[1] - radii[0]
    states = [np.array([(GAMMA + 1) / (GAMMA - 1), 2 / (GAMMA + 1), 2 / (GAMMA + 1)])]
    for radius in radii[:-1]:
        now = states[-1]
        a = slopes(radius, now)
        b = slopes(radius + step / 2, now + step / 2 * a)
        c = slopes(radius + step / 2, now + step / 2 * b)
        states.append(now + step / 6 * (a + 2 * b + 2 * c + slopes(radius + step, now + step * c)))
    density, velocity, pressure = np.array(states).T
    ring = 2 * np.pi * radii * (density * velocity**2 / 2 + pressure / (GAMMA - 1))
    held = -step * (ring[1:] + ring[:-1]).sum() / 2 + ring[-1] * radii[-1] / 2
    return (4 * energy * time**2 / held) ** 0.25 * radii[::-1], density[::-1]
