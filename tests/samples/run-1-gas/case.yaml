# The smallest run with discontinuous state and sub-cells.
mesh: {type: box, min: [0, 0], max: [1, 0.25], trees: [4, 1]}
degree: 2
physics:
  type: euler
  initial: {density: "if(x < 0.4, 1, 0.125)", pressure: "if(x < 0.4, 1, 0.1)"}
  boundary: {default: wall}
time: {steps: 4}
checkpoint: [disk]
output:
  - {type: integrals, every: {steps: 2}, values: {momentum: momentum_x^2, limited: limited}}
