# Four short clips in two rooms, with every label: a few minutes on two cores.
out: out/quickstart
clips: 4
clips_per_room: 2
frames: 48
size: 512
actions: [walk, fall_on_face, brooming, sit_and_stand_up]
