# The smallest run with a point source.
mesh: {type: box, min: [0, 0], max: [1, 1], trees: [2, 1]}
degree: 2
physics:
  type: elastic
  density: 2
  p_speed: 2
  s_speed: 1
  boundary: {default: free}
  sources: [{position: [0.3, 0.4], moment: {xy: 1}, history: t^2}]
time: {steps: 4}
checkpoint: [disk]
output:
  - {type: integrals, every: {steps: 2}, values: {motion: velocity_x^2, shear: stress_xy}}
