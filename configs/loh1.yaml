# LOH.1, the layer over a half-space of Day et al. (2001): a strike-slip source 2 km deep, under
# 1 km of slower rock, and a receiver on the surface 10 km away. Units are SI, and z points down.
#
# The axes are turned by 45 degrees from the benchmark's. Its moment M_xy becomes M_xx = -M_yy, and
# x = 0 and y = 0 become mirrors, so a quarter of the ground is enough, with a quarter of the moment.
# The elements grow away from the path of the waves, to keep the boundaries' echoes late and weak.
parameters:
  in_layer: z < 1000
  moment: 1e18 / 4
  bearing: atan2(8000, 6000) - pi / 4

mesh:
  type: box
  min: [0, 0, 0]
  max: [20000, 13000, 15000]
  grid:
    x: [0, 1000, 2000, 3000, 4000, 5000, 6000, 7000, 8000, 9000, 10200, 11400, 13000, 15500, 20000]
    y: [0, 1000, 2000, 3000, 4200, 6000, 8500, 13000]
    z: [0, 1000, 2000, 3200, 5500, 9000, 15000]
  refine:
    - {where: z < 900 && x < 11300 && y < 2900, level: 1}
degree: 7

physics:
  type: elastic
  density: if(in_layer, 2600, 2700)
  p_speed: if(in_layer, 4000, 6000)
  s_speed: if(in_layer, 2000, 3464)
  boundary: {zmin: free, xmin: symmetry, ymin: symmetry, default: absorbing}
  sources:
    - position: [0, 0, 2000]
      moment: {xx: moment, yy: -moment}
      history: (1 + erf((t - 0.36) / (0.06 * sqrt(2)))) / 2

time: {end: 9}

output:
  - type: probes
    every: {time: 0.008}
    fields: [velocity]
    points: [[10000 * cos(bearing), 10000 * sin(bearing), 0]]
