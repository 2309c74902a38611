"""Calibrations of made-up cameras, laid out as each tool writes them."""

OPENCV = """%YAML:1.0
---
camera_matrix: !!opencv-matrix
   rows: 3
   cols: 3
   dt: d
   data: [ 3.01e+02, 1.5, 4.905e+02, 0.,
       3.19e+02, 3.2725e+02, 0., 0., 1. ]
dist_coeffs: !!opencv-matrix
   rows: 4
   cols: 1
   dt: d
   data: [ -3.0e-02, -2.0e-02,
       2.5e-02, -9.0e-03 ]
resolution: !!opencv-matrix
   rows: 2
   cols: 1
   dt: i
   data: [ 960, 640 ]
"""

KALIBR = """cam0:
  camera_model: pinhole
  distortion_coeffs: [0.003, 0.0007, -0.002, 0.0002]
  distortion_model: equidistant
  intrinsics: [190.5, 191.5, 254.25, 256.75]
  resolution: [512, 512]
cam1:
  camera_model: pinhole
  distortion_coeffs: [0.0, 0.0, 0.0, 0.0]
  distortion_model: equidistant
  intrinsics: [150.0, 150.0, 200.0, 300.0]
  resolution: [400, 600]
"""

OCAMCALIB = """# direct

5 -2.0e+02 0.0e+00 1.6e-03 -1.0e-06 9.0e-09

# inverse

3 300.0 170.0 10.0

# row, column

245.5 322.25

# c, d, e

1.002 0.014 -0.003

# height, width

480 640
"""
