# Ceiling views of all 16 actions, at OmniLab's size and rate.
out: out/topview
clips: 640
frames: 60
fps: 24
size: 1200
motion: [cmu, builtin]
render:
  shutter: 0.4
