# A vortex of constant entropy that a uniform stream carries along unchanged: the usual measure of a
# scheme's order. The limiter is on, and finds nothing to do.
parameters:
  gamma: 1.4
  strength: 5
  east: x - t  # from the vortex's centre
  north: y - t / 2
  swirl: strength / (2 * pi) * exp((1 - east^2 - north^2) / 2)
  temperature: 1 - (gamma - 1) / (2 * gamma) * swirl^2
  exact: temperature^(1 / (gamma - 1))

mesh: {type: box, min: [-9, -9], max: [11, 11], periodic: [x, y], trees: [5, 5], level: 3}
degree: 4

physics:
  type: euler
  gamma: gamma
  initial:
    density: exact
    velocity: [1 - north * swirl, 0.5 + east * swirl]
    pressure: exact * temperature

time: {end: 2}

output:
  - {type: error, field: density, exact: exact}
  - {type: integrals, every: {time: 0.1}, values: {mass: density, limited_area: limited}}
  - {type: slice, field: density, every: {time: 0.1}}
