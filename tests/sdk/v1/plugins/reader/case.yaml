# Starts from five measured temperatures, which my-plugin reads, and lets them even out.
mesh: {type: box, min: [0, 0], max: [1, 1], level: 2}
degree: 4

physics:
  type: advection-diffusion
  velocity: [0, 0]
  diffusivity: 1
  initial: {from: measured.csv, reader: my-plugin}
  boundary:
    default: {flux: 0}

time: {end: 0.1, dt: 0.005}

output:
  - {type: probes, fields: [u], points: [[0, 0], [1, 0], [0.5, 0.5]], every: {steps: 5}}
