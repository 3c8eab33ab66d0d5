# A wave diffuses away, and my-plugin records its extremes. They decay as exp(-2 t).
mesh: {type: box, min: [0, 0], max: [2 * pi, 2 * pi], periodic: [x, y], level: 2}
degree: 6

physics:
  type: advection-diffusion
  velocity: [0, 0]
  diffusivity: 1
  initial: {u: sin(x) * sin(y)}

time: {end: 0.5, dt: 0.01}

output:
  - {type: my-plugin, name: extremes, field: u, every: {steps: 2}}
