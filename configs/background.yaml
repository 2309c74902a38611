# The background test: each performance in a bare room, in a cluttered one, and with people moving behind.
# The pictures are the study's. Its own seed keeps the rooms apart from those that models train in.
out: out/background
clips: 165
clips_per_room: 15
backgrounds: [bare, cluttered, people]
splits: [test]
seed: 2
frames: 20
frame_step: 3
size: 320
quality: draft
modalities: [rgb, flow, mask, keypoints]
motion: [cmu, builtin]
# Those that CMU's test performers have takes of.
actions: [brooming, cleaning_windows, drinking, fall_on_face, sit_and_stand_up, rugpull, turn_left, turn_right,
  upbend_from_knees, upbend_from_waist, up_from_ground, walk, walk_old_man]
mocap:
  builtin_splits: [train]
storage:
  jpeg_quality: 85
