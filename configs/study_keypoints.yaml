# The study's skeletons alone, in three times as many clips, for PoseC3D.
out: out/study_keypoints
clips: 4800
clips_per_room: 16
frames: 30
frame_step: 2
size: 1200
seed: 1
modalities: [keypoints]
motion: [cmu, builtin]
mocap:
  builtin_splits: [train]
