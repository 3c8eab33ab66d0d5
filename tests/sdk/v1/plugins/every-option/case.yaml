mesh: {type: box, min: [0, 0], max: [1, 1], level: 1}
physics:
  type: poisson
  source: 1
  boundary:
    default: {value: 0}
output:
  - type: every-option
    count: 3
    wait: 90s
    pace: {steps: 7}
    file: plugin.cpp
    constant: 2 * 3
    colour: green
    shape: 8
    point: [1, 9]
    single: 5
    named: {a: 1, b: 2}
    walls: {default: nx}
    pair: [10, 11]
