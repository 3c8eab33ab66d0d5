# Stores a field with the new codec. To decode it:
#   weald export RUN/fields/packed-0000000000.h5 u.vtu --plugin-path build
mesh: {type: box, min: [0, 0], max: [1, 1], level: 3}
degree: 5

physics:
  type: poisson
  source: 2 * pi^2 * sin(pi * x) * sin(pi * y)
  boundary: {default: {value: 0}}

output:
  - {type: hdf5, name: packed, codec: {type: my-plugin, tolerance: 1e-5}}
