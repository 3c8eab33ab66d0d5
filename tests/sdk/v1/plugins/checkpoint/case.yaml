# A decaying array of vortices, saved by my-plugin every five steps. To go on from the last save:
#   weald resume RUN_FOLDER --set time.steps=20
mesh: {type: box, min: [-pi, -pi], max: [pi, pi], periodic: [x, y], level: 2}
degree: 5

physics:
  type: navier-stokes
  viscosity: 0.1
  initial:
    velocity: [sin(x) * cos(y), -cos(x) * sin(y)]

time: {steps: 10, dt: 0.01}

checkpoint:
  - {type: my-plugin, every: {steps: 5}}

output:
  - type: integrals
    every: {steps: 5}
    mean: true
    values:
      energy: (velocity_x^2 + velocity_y^2) / 2
