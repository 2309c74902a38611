# The original OmniFlow's shape: large side views of CMU motion, lossless, with every label.
out: out/omniflow
clips: 321
frames: 75
size: 2048
mount: free
motion: [cmu]
storage:
  rgb: png
