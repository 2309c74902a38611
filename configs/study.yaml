# Small, quick ceiling clips of all 16 actions, to train and compare recognizers and RAFT on a CPU.
out: out/study
clips: 1600
frames: 20
frame_step: 3
size: 320
quality: draft
modalities: [rgb, flow, mask, keypoints]
motion: [cmu, builtin]
mocap:
  builtin_splits: [train]
rooms:
  lighting: [daylight, sun, ceiling, lamps, mixed]
storage:
  jpeg_quality: 85
