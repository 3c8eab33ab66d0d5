# Slows a shear flow by viscosity and by my-plugin, and compares with the exact solution.
parameters:
  nu: 0.1
  drag: 2
  exact: sin(y) * exp(-(nu + drag) * t)

mesh: {type: box, min: [0, 0], max: [2 * pi, 2 * pi], periodic: [x, y], level: 2}
degree: 7

physics:
  type: navier-stokes
  viscosity: nu
  initial: {velocity: [exact, 0]}
  forcing:
    - {type: my-plugin, rate: drag}

time: {end: 0.5, dt: 0.005}

output:
  - {type: error, field: velocity, exact: [exact, 0]}
