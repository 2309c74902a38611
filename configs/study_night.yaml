# A test set for adaptation: light that `study` lacks, and a sensor with no white balance or tone curve.
# Adapt to its val split, whose rooms and performers are not those of its test split.
out: out/study_night
clips: 256
splits: [test, test, test, val]
seed: 3
frames: 20
frame_step: 3
size: 320
quality: draft
modalities: [rgb, keypoints]
motion: [cmu, builtin]
mocap:
  builtin_splits: [train]
rooms:
  lighting: [night, infrared]
sensor:
  white_balance: false
  tone_curve: false
storage:
  jpeg_quality: 85
