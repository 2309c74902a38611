# Many short ceiling clips at the default size and rate: about 1,000 pairs to fine-tune RAFT on, and others to score it.
out: out/study_flow
clips: 320
frames: 5
quality: draft
modalities: [rgb, flow, mask]
motion: [cmu, builtin]
mocap:
  builtin_splits: [train]
rooms:
  lighting: [daylight, sun, ceiling, lamps, mixed]
