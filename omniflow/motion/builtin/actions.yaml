# Built-in actions. Each has one or more ways, and each way is a list of key poses.
#
# Metres and degrees, for a person 1.75 m tall who starts at the origin: x is forward, y left and z up.
# A key changes only what it names; numbers left off the end of a list are 0.
#   t       seconds since the key before        pose    start from one of the poses below
#   at      the point between the hips          hips    pitch (forward), roll (right), yaw (left), twist about the spine
#   spine   the chest's pitch, roll and yaw from the hips' own;  head: likewise from the chest's
#   seated  1 while a seat or bed carries the pelvis
#   is      key: a moment that every clip holds;  hold: takes up a long clip's spare time;
#           impact: the trunk arrives still accelerating;  slide: feet move without stepping
# These take l_ or r_. Without either they set the left side, and the right one as its mirror image.
#   foot    x and y of the ankle when flat, height of the sole, pitch (heel up), yaw
#   loose   1: the foot hangs from the shin     knee, elbow   turned outward
#   hand    the wrist, from the shoulder        reach   the wrist, in the room
#   palm    the way it faces; 0 lets the hand follow the forearm
# `gait` walks the keys along a path; a pair there is a range to draw from. `repeats` cycles the keys, varied anew.
# `size` is the range of a factor on how far the trunk and reaching hands move from the first key.
#
# A new action is made when `actions` names it. One with left or right in its name is written for the left; any other is
# mirrored at random. A seat is built wherever `seated` is 1. Only these need a line elsewhere: a fall (`FALLS` in
# conventions.py), a bed (`SUPPORTS` in motion/performance.py) and a prop (people/props/staging.py).

poses:
  stand: {at: [0.02, 0, 0.908], hips: [1], spine: [1], head: [3], foot: [0, 0.11, 0, 0, 7], loose: 0, knee: 0, hand: [0.04, 0.07, -0.488], palm: 0, elbow: 12, seated: 0}
  sit: {at: [-0.4, 0, 0.55], hips: [-8], spine: [12], head: [0], foot: [0, 0.13, 0, 0, 8], reach: [-0.17, 0.17, 0.66], palm: [0, 0, -1], elbow: 20, seated: 1}
  prone: {at: [0.88, 0, 0.12], hips: [89], spine: [0], head: [0, 0, 55], foot: [0.03, 0.13, 0.03], loose: 1, reach: [1.46, 0.38, 0.04], palm: [0, 0, -1], elbow: 65}

actions:
  brooming:  # the broom runs from the right wrist through the left one to the floor
    - repeats: true
      size: [0.7, 1.08]
      keys:
        - {t: 0.55, pose: stand, at: [0.03, -0.03, 0.88], hips: [14, 0, -12], spine: [16, 0, -12], head: [18, 0, 5], l_foot: [0.14, 0.16, 0, 0, 5], r_foot: [-0.08, -0.17, 0, 0, -25], l_reach: [0.39, -0.17, 0.88], r_reach: [0.24, -0.17, 1.12], l_elbow: 15, r_elbow: 45}
        - {t: 0.45, at: [0.05, 0.04, 0.875], hips: [16, 0, 0], spine: [18, 0, 6], head: [18, 0, 6], l_reach: [0.44, 0.07, 0.86], r_reach: [0.3, -0.1, 1.08]}
        - {t: 0.55, at: [0.04, -0.02, 0.878], hips: [15, 0, -10], spine: [18, 0, -10], head: [16, 0, 2], l_reach: [0.42, -0.15, 0.87], r_reach: [0.26, -0.16, 1.11]}
        - {t: 0.5, at: [0.05, 0.05, 0.875], hips: [16, 0, 3], spine: [18, 0, 8], head: [18, 0, 8], l_reach: [0.43, 0.11, 0.86], r_reach: [0.3, -0.08, 1.07]}
    - repeats: true  # pushed forward and drawn back
      size: [0.7, 1.08]
      keys:
        - {t: 0.6, pose: stand, at: [0, 0, 0.88], hips: [10, 0, -25], spine: [14, 0, -8], head: [20, 0, 25], l_foot: [0.22, 0.13, 0, 0, 0], r_foot: [-0.14, -0.15, 0, 0, -35], l_reach: [0.28, -0.14, 0.94], r_reach: [0.02, -0.27, 1.15], l_elbow: 15, r_elbow: 30}
        - {t: 0.5, at: [0.09, 0.01, 0.868], hips: [19, 0, -17], spine: [18, 0, -4], head: [12, 0, 17], l_reach: [0.58, -0.06, 0.9], r_reach: [0.32, -0.18, 1.1]}
  cleaning_windows:  # the right hand keeps to the plane x = 0.42
    - repeats: true  # circles
      size: [0.7, 1.08]
      keys:
        - {t: 0.26, pose: stand, l_foot: [0.02, 0.14, 0, 0, 8], r_foot: [-0.03, -0.14, 0, 0, -10], at: [0.02, -0.02, 0.903], spine: [2, -3, 6], head: [-8, 0, -10], r_reach: [0.42, -0.14, 1.66], r_palm: [1, 0, 0], r_elbow: 25}
        - {t: 0.26, at: [0.02, -0.03, 0.903], spine: [3, 1, 0], r_reach: [0.42, -0.32, 1.5]}
        - {t: 0.26, at: [0.02, -0.01, 0.9], spine: [5, 2, 4], head: [2, 0, -10], r_reach: [0.42, -0.14, 1.33]}
        - {t: 0.26, at: [0.02, 0.02, 0.903], spine: [3, -2, 12], r_reach: [0.42, 0.05, 1.48]}
        - {t: 0.26, spine: [2, -4, 10], head: [-6, 0, -8], r_reach: [0.42, -0.08, 1.62]}
        - {t: 0.26, at: [0.02, -0.01, 0.903], spine: [4, 1, 3], r_reach: [0.42, -0.26, 1.43]}
        - {t: 0.26, at: [0.02, 0.01, 0.897], spine: [7, 2, 6], head: [6, 0, -8], r_reach: [0.42, -0.08, 1.24]}
        - {t: 0.3, at: [0.02, 0.02, 0.902], spine: [3, -2, 12], head: [0, 0, -8], r_reach: [0.42, 0.08, 1.44]}
    - repeats: true  # from side to side, downward and up again
      size: [0.7, 1.08]
      keys:
        - {t: 0.45, pose: stand, foot: [0, 0.16, 0, 0, 10], at: [0.02, -0.04, 0.9], spine: [1, 0, -2], head: [-10, 0, -14], r_reach: [0.42, -0.36, 1.62], r_palm: [1, 0, 0], r_elbow: 30, l_hand: [0.1, 0.06, -0.45]}
        - {t: 0.42, at: [0.02, 0.04, 0.9], spine: [2, -5, 16], head: [-6, 0, -6], r_reach: [0.42, 0.12, 1.56]}
        - {t: 0.42, at: [0.02, -0.04, 0.898], spine: [4, 3, -4], head: [0, 0, -14], r_reach: [0.42, -0.4, 1.42]}
        - {t: 0.42, at: [0.02, 0.04, 0.895], spine: [6, -2, 16], head: [6, 0, -6], r_reach: [0.42, 0.14, 1.32]}
        - {t: 0.42, at: [0.01, -0.04, 0.89], spine: [9, 3, -3], head: [8, 0, -12], r_reach: [0.42, -0.36, 1.22]}
        - {t: 0.45, at: [0.02, 0.03, 0.9], spine: [4, -3, 14], head: [0, 0, -6], r_reach: [0.42, 0.08, 1.45]}
  down_and_get_up:
    - keys:  # by way of one knee and all fours, to lie prone
        - {pose: stand}
        - {t: 0.35, at: [0.1, -0.01, 0.87], hips: [10], spine: [8], head: [14], l_foot: [0.42, 0.13, 0, 0, 5], r_foot: [0, -0.11, 0, 12, -4]}
        - {t: 0.5, at: [0.3, 0, 0.5], hips: [35], spine: [22], head: [0], r_foot: [-0.14, -0.11, 0, 72, 0], hand: [0.15, 0.06, -0.46], is: key slide}
        - {t: 0.35, at: [0.33, 0, 0.47], hips: [72], spine: [22], head: [-25], reach: [0.88, 0.26, 0.04], palm: [0, 0, -1]}
        - {t: 0.4, at: [0.42, 0, 0.48], hips: [80], spine: [6], l_foot: [-0.14, 0.11, 0, 72, 0]}
        - {t: 0.35, at: [0.75, 0, 0.33], hips: [76], spine: [0], reach: [1.12, 0.29, 0.04]}
        - {t: 0.35, at: [0.85, 0, 0.12], hips: [88], spine: [-10], head: [-22, 0, 15], foot: [-0.19, 0.11, 0, 88, 0], elbow: 25, is: slide}
        - {t: 0.4, spine: [-3], head: [-8, 0, 35], is: hold}
        - {t: 0.35, at: [0.75, 0, 0.33], hips: [74], spine: [-4], head: [-15], foot: [-0.14, 0.11, 0, 72, 0], elbow: 12, is: slide}
        - {t: 0.4, at: [0.42, 0, 0.48], hips: [80], spine: [6], head: [-20], reach: [0.92, 0.27, 0.04]}
        - {t: 0.4, at: [0.3, 0, 0.49], hips: [66], spine: [24], l_foot: [0.42, 0.13, 0, 0, 5], l_reach: [0.62, 0.16, 0.55], r_reach: [0.86, -0.26, 0.1]}
        - {t: 0.45, at: [0.3, 0.04, 0.7], hips: [40], spine: [18], head: [-10], r_foot: [-0.14, -0.11, 0, 55, 0], r_hand: [0.05, -0.06, -0.48], r_palm: 0, is: key}
        - {t: 0.55, pose: stand, at: [0.43, 0, 0.906], l_foot: [0.42, 0.13, 0, 0, 5], r_foot: [0.4, -0.11, 0, 0, -7]}
    - keys:  # sits, lies back, and rolls up over one hand
        - {pose: stand}
        - {t: 0.65, at: [-0.16, 0, 0.42], hips: [28], spine: [28], head: [-5], foot: [0, 0.11, 0, 10, 7], knee: 12, l_hand: [0.3, 0.02, -0.3], r_hand: [-0.15, -0.12, -0.46], is: key}
        - {t: 0.45, at: [-0.46, 0, 0.12], hips: [-32], spine: [30], head: [12], foot: [0, 0.11, 0, 0, 7], reach: [-0.66, 0.3, 0.04], palm: [0, 0, -1]}
        - {t: 0.65, at: [-0.48, 0, 0.11], hips: [-88], spine: [0], head: [-2], l_foot: [0.1, 0.13, 0, 0, 7], r_foot: [0.28, -0.14, 0, -50, -10], reach: [-0.5, 0.33, 0.04], is: slide}
        - {t: 0.35, head: [-2, 0, 14], is: hold}
        - {t: 0.65, at: [-0.46, 0, 0.12], hips: [-28], spine: [36], head: [8], foot: [0, 0.11, 0, 0, 7], l_hand: [0.4, 0, -0.15], l_palm: 0, r_reach: [-0.56, -0.32, 0.04], is: slide}
        - {t: 0.5, at: [-0.17, -0.02, 0.38], hips: [30], spine: [32], head: [-10], foot: [0, 0.11, 0, 8, 7], r_hand: [-0.1, -0.12, -0.47], r_palm: 0, is: key}
        - {t: 0.7, pose: stand}
    - keys:  # briskly: squats, steps back to lie prone, and comes up the same way
        - {pose: stand}
        - {t: 0.55, at: [-0.06, 0, 0.42], hips: [58], spine: [30], head: [-25], foot: [0, 0.11, 0, 25, 7], knee: 15, reach: [0.5, 0.26, 0.05], palm: [0, 0, -1], is: key}
        - {t: 0.28, at: [-0.04, 0, 0.46], hips: [72], spine: [14], r_foot: [-0.78, -0.11, 0, 62, 0], knee: 5}
        - {t: 0.26, at: [0.1, 0, 0.4], hips: [74], spine: [2], l_foot: [-0.78, 0.11, 0, 62, 0]}
        - {t: 0.35, at: [0.225, 0, 0.12], hips: [88], spine: [-8], foot: [-0.78, 0.11, 0, 78, 0], elbow: 25}
        - {t: 0.15, head: [-20, 0, 10], is: hold}
        - {t: 0.4, at: [0.07, 0, 0.42], hips: [76], spine: [6], head: [-20], foot: [-0.78, 0.11, 0, 62, 0], elbow: 12}
        - {t: 0.28, at: [-0.05, 0, 0.48], hips: [72], spine: [18], l_foot: [0, 0.11, 0, 20, 7], knee: 12}
        - {t: 0.28, at: [-0.08, 0, 0.48], hips: [56], spine: [30], r_foot: [0, -0.11, 0, 15, -7], hand: [0.08, 0.06, -0.48], palm: [0, 0, -0.4], is: key}
        - {t: 0.6, pose: stand}
  drinking:  # the cup is in the right hand
    - keys:
        - {pose: stand, head: [10], r_hand: [0.25, 0.03, -0.25], r_elbow: 12}
        - {t: 0.7, head: [2], r_hand: [0.205, 0.1, 0.075], r_elbow: 30}
        - {t: 0.4, spine: [-3], head: [-14], r_hand: [0.2, 0.105, 0.135], r_elbow: 42, is: key}
        - {t: 0.45, spine: [-4], head: [-19], r_hand: [0.195, 0.105, 0.15], r_elbow: 46, is: hold}
        - {t: 0.75, spine: [1], head: [6], r_hand: [0.26, 0.03, -0.23], r_elbow: 12}
    - keys:  # with the weight on one leg, and a hand on the hip
        - {pose: stand, at: [0.02, 0.05, 0.9], hips: [1, 3], spine: [1, -4], head: [8], r_foot: [0.08, -0.15, 0, 0, -20], l_hand: [0.02, 0.04, -0.37], l_elbow: 65, r_hand: [0.24, 0.06, -0.2]}
        - {t: 0.6, head: [0], r_hand: [0.205, 0.1, 0.08], r_elbow: 36}
        - {t: 0.45, spine: [-4, -4], head: [-18], r_hand: [0.195, 0.105, 0.15], r_elbow: 55, is: key}
        - {t: 0.6, head: [-23], r_hand: [0.19, 0.105, 0.165], is: hold}
        - {t: 0.7, spine: [1, -4], head: [5], r_hand: [0.25, 0.05, -0.2], r_elbow: 14}
  fall_on_face:
    - keys:  # trips, and topples like a plank
        - {pose: stand}
        - {t: 0.35, at: [0.1, 0, 0.9], hips: [7], head: [8], hand: [0.06, 0.1, -0.46]}
        - {t: 0.28, at: [0.32, 0, 0.87], hips: [23], spine: [6], head: [-8], l_foot: [0, 0.11, 0, 20, 5], r_foot: [0.06, -0.12, 0.05, 35, -5], hand: [0.26, 0.14, -0.3], elbow: 25}
        - {t: 0.22, at: [0.66, 0, 0.69], hips: [50], spine: [4], head: [-25], l_foot: [0, 0.11, 0, 48, 3], r_foot: [-0.04, -0.13, 0.08, 62, 0], hand: [0.32, 0.14, -0.33], palm: [0.4, 0, -0.7], elbow: 35}
        - {t: 0.21, pose: prone, at: [0.98, 0, 0.12], head: [-28, 0, 15], spine: [-10], l_foot: [0.15, 0.13, 0.08], r_foot: [0.17, -0.14, 0.16], reach: [1.52, 0.37, 0.04], is: key impact slide}
        - {t: 0.12, at: [1, 0, 0.135], spine: [0], head: [-4, 0, 35], elbow: 75, r_foot: [0.25, -0.15, 0.28], l_foot: [0.18, 0.13, 0.14]}
        - {t: 0.25, at: [1, 0, 0.12], head: [2, 0, 60], reach: [1.62, 0.39, 0.04], foot: [0.15, 0.14, 0.03]}
        - {t: 0.5, head: [3, 0, 68], l_reach: [1.7, 0.4, 0.04]}
    - keys:  # stumbles a step, lands on the knees, and pitches forward
        - {pose: stand}
        - {t: 0.3, at: [0.12, 0, 0.895], hips: [9], head: [10], r_foot: [0, -0.11, 0, 10, -5]}
        - {t: 0.26, at: [0.38, 0.02, 0.8], hips: [26], spine: [12], head: [-10], l_foot: [0.3, 0.13, 0, 15, 3], r_foot: [0, -0.11, 0, 45, -3], l_hand: [0.1, 0.22, -0.38], r_hand: [0.3, -0.14, -0.28], elbow: 25}
        - {t: 0.27, at: [0.88, 0.02, 0.46], hips: [52], spine: [10], head: [-25], l_foot: [0.24, 0.13, 0, 80, 0], r_foot: [0.16, -0.13, 0, 85, 0], hand: [0.3, 0.14, -0.36], palm: [0.3, 0, -0.8], is: impact slide}
        - {t: 0.24, pose: prone, at: [1.14, 0.02, 0.12], spine: [-10], head: [-25, 0, -15], l_foot: [0.38, 0.16, 0.16], r_foot: [0.32, -0.13, 0.06], l_reach: [1.6, 0.4, 0.04], r_reach: [1.85, -0.3, 0.04], is: key impact slide}
        - {t: 0.14, at: [1.17, 0.02, 0.13], spine: [0], head: [-4, 0, -40], l_foot: [0.44, 0.18, 0.26]}
        - {t: 0.28, at: [1.17, 0.02, 0.12], head: [2, 0, -60], l_reach: [1.74, 0.42, 0.04], l_foot: [0.37, 0.22, 0.04], r_foot: [0.32, -0.13, 0.03], l_knee: 65, r_reach: [1.95, -0.3, 0.04]}
        - {t: 0.5, head: [3, 0, -68]}
  sit_and_stand_up:
    - keys:
        - {pose: stand, foot: [0, 0.13, 0, 0, 8]}
        - {t: 0.5, at: [-0.22, 0, 0.71], hips: [30], spine: [14], head: [-12], hand: [0.08, 0.04, -0.46], palm: [0, 0, -0.3], is: key}
        - {t: 0.3, pose: sit, hips: [16], spine: [16], head: [-10]}
        - {t: 0.3, pose: sit}
        - {t: 0.15, head: [2, 0, 8], is: hold}
        - {t: 0.35, hips: [22], spine: [20], head: [-16], reach: [-0.1, 0.17, 0.64], elbow: 35}
        - {t: 0.32, at: [-0.2, 0, 0.68], hips: [36], spine: [12], head: [-18], reach: [0, 0.17, 0.66], seated: 0, is: key}
        - {t: 0.5, pose: stand, foot: [0, 0.13, 0, 0, 8]}
    - keys:  # a lower seat, with the arms swung forward to rise
        - {pose: stand, foot: [0, 0.15, 0, 0, 12]}
        - {t: 0.5, at: [-0.22, 0, 0.68], hips: [32], spine: [14], head: [-8], hand: [0.2, 0.05, -0.4], knee: 6, is: key}
        - {t: 0.3, pose: sit, at: [-0.39, 0, 0.5], hips: [14], spine: [18], head: [-8], foot: [0, 0.15, 0, 0, 12], reach: [-0.14, 0.18, 0.63]}
        - {t: 0.3, hips: [-12], spine: [14], head: [2], reach: [-0.2, 0.15, 0.62]}
        - {t: 0.15, head: [4, 0, -8], is: hold}
        - {t: 0.35, hips: [24], spine: [20], head: [-18], hand: [0.26, 0.04, -0.33], palm: 0}
        - {t: 0.32, at: [-0.19, 0, 0.65], hips: [38], spine: [12], hand: [0.28, 0.05, -0.36], seated: 0, is: key}
        - {t: 0.52, pose: stand, foot: [0, 0.15, 0, 0, 12]}
  pull_object:  # backward, with both hands on a handle
    - gait: {speed: [-0.6, -0.38], cadence: [1.4, 1.7], lift: 0.035, swing: 0}
      keys:
        - {pose: stand, at: [-0.1, 0, 0.855], hips: [4], spine: [10], head: [2], foot: [0, 0.12, 0, 0, 7], reach: [0.34, 0.19, 1.02], palm: [0, 0, -0.8]}
        - {t: 1.5, head: [0, 0, 28], spine: [10, 0, 3], is: hold}
    - gait: {speed: [-0.5, -0.32], cadence: [1.3, 1.6], lift: 0.03, swing: 0}  # something heavy
      keys:
        - {pose: stand, at: [-0.17, 0, 0.78], hips: [18], spine: [14], head: [-12], foot: [0, 0.14, 0, 0, 10], reach: [0.39, 0.18, 0.87], palm: [0, 0, -0.8]}
        - {t: 1.5, head: [-8], is: hold}
  push_object:
    - gait: {speed: [0.6, 0.95], cadence: [1.5, 1.75], lift: 0.03, swing: 0}
      keys:
        - {pose: stand, at: [0.05, 0, 0.895], hips: [11], spine: [8], head: [-8], foot: [0, 0.09, 0, 0, 6], reach: [0.52, 0.21, 1.03], palm: [0, 0, -0.8], elbow: 18}
        - {t: 1.5, head: [-3], is: hold}
    - gait: {speed: [0.38, 0.6], cadence: [1.3, 1.55], lift: 0.035, swing: 0}  # something heavy
      keys:
        - {pose: stand, at: [0.22, 0, 0.83], hips: [32], spine: [10], head: [-22], foot: [0, 0.12, 0, 8, 8], reach: [0.85, 0.21, 0.98], palm: [0.3, 0, -0.8], elbow: 25}
        - {t: 1.5, head: [-15], is: hold}
  rugpull:  # the feet shoot forward
    - keys:
        - {pose: stand}
        - {t: 0.45, head: [5, 0, 6]}
        - {t: 0.16, at: [0.07, 0, 0.85], hips: [-13], spine: [10], head: [14], l_foot: [0.36, 0.12, 0, -15, 7], r_foot: [0.3, -0.12, 0, -10, -7], hand: [0.16, 0.2, -0.33], elbow: 30, is: slide}
        - {t: 0.14, at: [0.1, 0, 0.63], hips: [-38], spine: [20], head: [20], l_foot: [0.8, 0.14, 0.26, -45, 7], r_foot: [0.68, -0.13, 0.1, -35, -7], hand: [0.14, 0.36, 0.05]}
        - {t: 0.17, at: [0.12, 0, 0.12], hips: [-62], spine: [26], head: [22], l_foot: [0.78, 0.16, 0.5], r_foot: [0.8, -0.15, 0.3], loose: 1, hand: [0.02, 0.42, -0.15], is: key impact}
        - {t: 0.17, at: [0.11, 0, 0.125], hips: [-94], spine: [8], head: [16], l_foot: [0.62, 0.18, 0.6], r_foot: [0.72, -0.16, 0.46], reach: [-0.12, 0.6, 0.05], palm: [0, 0, -0.5]}
        - {t: 0.4, at: [0.11, 0, 0.11], hips: [-89], spine: [0], head: [-2], l_foot: [0.78, 0.2, 0], r_foot: [0.92, -0.2, 0]}
        - {t: 0.5, head: [-2, 0, 22], r_reach: [-0.02, -0.52, 0.04]}
    - keys:  # one leg flies up, and the body lands turned a little
        - {pose: stand}
        - {t: 0.45, head: [6, 0, -6]}
        - {t: 0.17, at: [0.06, 0, 0.84], hips: [-12, 3], spine: [12], head: [12], l_foot: [0.44, 0.12, 0.03, -22, 7], r_foot: [0.2, -0.12, 0, 0, -7], l_hand: [0.24, 0.16, -0.2], r_hand: [-0.1, -0.24, -0.36], elbow: 30, is: slide}
        - {t: 0.14, at: [0.08, -0.02, 0.61], hips: [-34, 4, 0, -8], spine: [22], head: [18], l_foot: [0.82, 0.16, 0.42, -55, 7], r_foot: [0.56, -0.14, 0, -20, -7], l_hand: [0.25, 0.25, 0.2], r_hand: [-0.2, -0.25, -0.34], is: slide}
        - {t: 0.17, at: [0.1, -0.04, 0.12], hips: [-52, 4, 0, -14], spine: [26], l_foot: [0.76, 0.16, 0.48], r_foot: [0.82, -0.16, 0.04], loose: 1, r_reach: [-0.3, -0.42, 0.05], r_palm: [0, 0, -0.8], is: key impact}
        - {t: 0.24, at: [0.1, -0.04, 0.12], hips: [-90, 4, 0, -16], spine: [6], head: [14], l_foot: [0.66, 0.12, 0.5], r_foot: [0.8, -0.2, 0.16], l_hand: [0.1, 0.3, 0.2], r_reach: [-0.2, -0.62, 0.04]}
        - {t: 0.42, at: [0.1, -0.04, 0.11], hips: [-89, 4, 0, -6], spine: [0], head: [-2], l_foot: [0.66, 0.14, 0], r_foot: [0.9, -0.24, 0], l_hand: [0.3, -0.06, 0.13], l_elbow: 60}
        - {t: 0.5, head: [-2, 0, -25]}
  turn_left: &turn
    - gait: {speed: [0.7, 1.05], cadence: [1.65, 1.9], lift: 0.025, swing: 0.16, turn: [85, 175], turn_rate: [100, 130]}
      keys: &walking
        - {pose: stand, at: [0.02, 0, 0.906], hips: [3], spine: [1], foot: [0, 0.075, 0, 0, 6], hand: [0.04, 0.07, -0.485]}
        - {t: 1.5, head: [6], is: hold}
    - gait: {speed: 0, cadence: [1.7, 2.0], lift: 0.045, swing: 0, turn: [90, 180], turn_rate: [90, 115]}  # on the spot
      keys:
        - {pose: stand, at: [0.02, 0, 0.902], foot: [0, 0.12, 0, 0, 7]}
        - {t: 1.5, head: [6], is: hold}
  turn_right: *turn  # mirrored when it is played
  upbend_from_knees:
    - size: [0.84, 1.06]
      keys:
        - {pose: stand, foot: [0, 0.15, 0, 0, 14]}
        - {t: 0.85, at: [-0.16, 0, 0.4], hips: [24], spine: [20], head: [2], foot: [0, 0.15, 0, 10, 14], knee: 12, hand: [0.2, -0.04, -0.45]}
        - {t: 0.25, at: [-0.16, 0, 0.385], spine: [23], hand: [0.17, -0.05, -0.465], is: key hold}
        - {t: 0.5, at: [-0.15, 0, 0.68], hips: [24], spine: [10], head: [-6], foot: [0, 0.15, 0, 0, 14], knee: 6, hand: [0.14, 0.02, -0.46]}
        - {t: 0.5, pose: stand, foot: [0, 0.15, 0, 0, 14]}
    - size: [0.84, 1.06]
      keys:  # one foot ahead, one hand to the floor
        - {pose: stand, l_foot: [0.12, 0.13, 0, 0, 8], r_foot: [-0.1, -0.12, 0, 0, -10], at: [0.03, 0, 0.9]}
        - {t: 0.85, at: [-0.1, 0, 0.4], hips: [26], spine: [24, 6], head: [4], r_foot: [-0.1, -0.12, 0, 42, -10], knee: 8, l_reach: [0.24, 0.17, 0.56], l_palm: [0, 0, -0.8], l_elbow: 40, r_hand: [0.14, -0.04, -0.475]}
        - {t: 0.25, at: [-0.1, 0, 0.385], spine: [28, 8], is: key hold}
        - {t: 0.5, at: [-0.08, 0.01, 0.68], hips: [24], spine: [12, 2], head: [-4], r_foot: [-0.1, -0.12, 0, 14, -10], l_reach: [0.13, 0.18, 0.7], r_hand: [0.12, -0.05, -0.46]}
        - {t: 0.5, pose: stand, l_foot: [0.12, 0.13, 0, 0, 8], r_foot: [-0.1, -0.12, 0, 0, -10], at: [0.03, 0, 0.9]}
  upbend_from_waist:
    - size: [0.84, 1.06]
      keys:
        - {pose: stand, foot: [0, 0.14, 0, 0, 8]}
        - {t: 0.9, at: [-0.14, 0, 0.885], hips: [66], spine: [38], head: [-12], hand: [0.03, -0.02, -0.495]}
        - {t: 0.25, at: [-0.15, 0, 0.88], hips: [70], spine: [42], is: key hold}
        - {t: 1.0, pose: stand, foot: [0, 0.14, 0, 0, 8]}
    - size: [0.84, 1.06]
      keys:  # one hand reaches down, the other rests on a thigh
        - {pose: stand, l_foot: [0.1, 0.13, 0, 0, 6], r_foot: [-0.06, -0.13, 0, 0, -12], at: [0.03, 0, 0.903]}
        - {t: 0.9, at: [-0.12, 0, 0.865], hips: [60], spine: [36, 0, 14], head: [-10], r_hand: [0.08, 0.03, -0.49], l_reach: [0.14, 0.19, 0.62], l_elbow: 35}
        - {t: 0.25, at: [-0.13, 0, 0.86], hips: [65], spine: [39, 0, 17], is: key hold}
        - {t: 1.0, pose: stand, l_foot: [0.1, 0.13, 0, 0, 6], r_foot: [-0.06, -0.13, 0, 0, -12], at: [0.03, 0, 0.903]}
  up_from_ground:
    - keys:  # from prone, by way of all fours and one knee
        - {pose: prone, at: [0.85, 0, 0.12], head: [-8, 0, 35], foot: [-0.19, 0.11, 0, 88, 0], loose: 0, reach: [1.14, 0.3, 0.04], elbow: 25}
        - {t: 0.25, hips: [82], spine: [-14], head: [-15], elbow: 18}
        - {t: 0.3, at: [0.75, 0, 0.33], hips: [74], spine: [-4], foot: [-0.14, 0.11, 0, 72, 0], is: slide}
        - {t: 0.35, at: [0.42, 0, 0.48], hips: [80], spine: [6], head: [-20], reach: [0.94, 0.28, 0.04], elbow: 12}
        - {t: 0.5, at: [0.3, 0, 0.49], hips: [62], spine: [24], l_foot: [0.42, 0.13, 0, 0, 5], l_reach: [0.62, 0.16, 0.55], r_reach: [0.84, -0.26, 0.14], is: key}
        - {t: 0.55, at: [0.3, 0.04, 0.7], hips: [40], spine: [18], head: [-10], r_foot: [-0.14, -0.11, 0, 55, 0], r_hand: [0.05, -0.06, -0.48], r_palm: 0}
        - {t: 0.65, pose: stand, at: [0.43, 0, 0.906], l_foot: [0.42, 0.13, 0, 0, 5], r_foot: [0.4, -0.11, 0, 0, -7]}
    - keys:  # from the back: sits up, draws the feet in, and pushes off one hand
        - {pose: stand, at: [-0.48, 0, 0.11], hips: [-88], spine: [0], head: [-2], l_foot: [0.2, 0.13, 0, -25, 7], r_foot: [0.32, -0.14, 0, -55, -10], reach: [-0.52, 0.33, 0.04], palm: [0, 0, -1]}
        - {t: 0.3, spine: [14], head: [24], is: slide}
        - {t: 0.6, at: [-0.46, 0, 0.12], hips: [-30], spine: [34], head: [8], l_foot: [0, 0.13, 0, 0, 9], r_foot: [0.1, -0.13, 0, 0, -9], l_hand: [0.36, 0.02, -0.2], l_palm: 0, r_reach: [-0.6, -0.32, 0.04], is: slide}
        - {t: 0.3, at: [-0.42, -0.02, 0.15], hips: [-16, 6], spine: [36, 8], r_foot: [-0.06, -0.13, 0, 0, -12], knee: 12, is: key}
        - {t: 0.5, at: [-0.19, -0.02, 0.38], hips: [30], spine: [32], head: [-10], r_foot: [-0.06, -0.13, 0, 14, -12], l_hand: [0.36, 0.02, -0.28], r_hand: [-0.08, -0.12, -0.47], r_palm: 0}
        - {t: 0.85, pose: stand, at: [0, 0, 0.905], l_foot: [0, 0.13, 0, 0, 9], r_foot: [-0.06, -0.13, 0, 0, -12]}
  walk:
    - gait: {speed: [0.9, 1.3], cadence: [1.7, 1.9], lift: 0.022, swing: 0.18}
      keys: *walking
  walk_old_man:
    - gait: {speed: [0.3, 0.5], cadence: [1.4, 1.7], lift: 0.022, swing: 0.12}
      keys:
        - {pose: stand, at: [-0.03, 0, 0.87], hips: [11], spine: [24], head: [-16], foot: [0, 0.12, 0, 0, 12], hand: [0.05, 0.07, -0.44], elbow: 22}
        - {t: 1.5, head: [-10], is: hold}
    - gait: {speed: [0.28, 0.45], cadence: [1.3, 1.6], lift: 0.02, swing: 0.06}  # a hand on the small of the back
      keys:
        - {pose: stand, at: [-0.05, 0, 0.868], hips: [16], spine: [25], head: [-20], foot: [0, 0.12, 0, 0, 12], r_hand: [0.06, -0.06, -0.45], l_hand: [-0.25, 0.01, -0.29], l_elbow: 40}
        - {t: 1.5, head: [-14], is: hold}

  # For fall detectors; not among the default 16.
  fall_sideways:
    - keys:
        - {pose: stand}
        - {t: 0.4, at: [0.02, -0.09, 0.895], hips: [2, 5], spine: [3, 4], head: [6, 5]}
        - {t: 0.28, at: [0, -0.28, 0.8], hips: [6, 20], spine: [6, -2], head: [4, -8], l_foot: [0.03, 0.1, 0.1, 15, 7], l_hand: [0.12, 0.32, -0.2], r_hand: [0.1, -0.28, -0.36], elbow: 25}
        - {t: 0.18, at: [-0.03, -0.5, 0.56], hips: [6, 42], spine: [10, -8], head: [4, -16], l_foot: [0.08, 0.12, 0.24], loose: 0.6, l_hand: [0.25, 0.2, 0], r_hand: [0.18, -0.3, -0.34]}
        - {t: 0.16, at: [-0.06, -0.7, 0.17], hips: [0, 72], spine: [14, -10], l_foot: [0.12, 0.02, 0.3], r_foot: [0.02, 0.02, 0], loose: 1, r_reach: [0.3, -1.32, 0.05], r_elbow: -50, is: key impact slide}
        - {t: 0.18, at: [-0.06, -0.72, 0.175], hips: [0, 81], spine: [16, 0], head: [8, 20], l_foot: [0.14, 0, 0.34], r_foot: [0.02, 0, 0.06], l_hand: [0.34, -0.05, -0.1], r_reach: [0.38, -1.42, 0.04], r_elbow: -75}
        - {t: 0.35, at: [-0.06, -0.72, 0.165], hips: [0, 80, 0, -8], head: [10, 32], l_foot: [0.16, -0.04, 0.03], r_foot: [-0.08, 0, 0], l_hand: [0.33, 0.04, -0.3], l_palm: [0, 0, -0.8]}
        - {t: 0.5, spine: [20, 0], head: [14, 34]}
  slump:  # faints: the knees give way, and the body folds and tips over
    - keys:
        - {pose: stand}
        - {t: 0.5, at: [0.03, -0.02, 0.87], spine: [12, 3], head: [28, 8], hand: [0.02, 0.05, -0.5]}
        - {t: 0.3, at: [0.02, -0.03, 0.72], hips: [8, 3], spine: [22, 5], head: [35, 10], foot: [0, 0.11, 0, 16, 7]}
        - {t: 0.25, at: [0.1, -0.08, 0.36], hips: [10, 10], spine: [30, 8], foot: [0, 0.11, 0, 62, 4], hand: [0.06, 0.1, -0.48], is: key impact}
        - {t: 0.24, at: [0.08, -0.27, 0.19], hips: [10, 42], spine: [32, 10], head: [28, 16], l_foot: [0.06, 0.17, 0.04], r_foot: [0.04, 0.05, 0], loose: 1, r_hand: [0.25, -0.2, -0.36], l_hand: [0.22, -0.08, -0.42], is: slide}
        - {t: 0.22, at: [0.08, -0.33, 0.165], hips: [0, 80, 14, 4], spine: [28, 0], head: [18, 24], l_foot: [0, 0.22, 0.06], r_foot: [-0.1, 0.16, 0], r_hand: [0.42, -0.12, -0.1], r_elbow: -70, l_hand: [0.3, 0.02, -0.28], is: impact}
        - {t: 0.3, hips: [0, 80, 14, 2], head: [16, 32], l_foot: [0.02, 0.26, 0.02], l_hand: [0.32, 0.06, -0.3]}
        - {t: 0.4, head: [18, 34]}
    - keys:  # sinks onto the seat of the trousers, and falls back
        - {pose: stand}
        - {t: 0.5, at: [0, 0.02, 0.87], spine: [12, -3], head: [28, -8], hand: [0.02, 0.05, -0.5]}
        - {t: 0.3, at: [-0.12, 0.02, 0.68], hips: [10], spine: [26, -4], head: [35, -10], knee: 8}
        - {t: 0.29, at: [-0.42, 0.03, 0.12], hips: [-24], spine: [42, -5], head: [38, -8], knee: 22, hand: [0.06, 0.16, -0.42], is: key impact}
        - {t: 0.28, at: [-0.44, 0.03, 0.12], hips: [-50, -4], spine: [34, -6], head: [24, -10], l_foot: [0.12, 0.13, 0, -15, 20], hand: [0.14, 0.2, -0.33], is: slide}
        - {t: 0.24, at: [-0.45, 0.03, 0.11], hips: [-89, -6], spine: [2, -6], head: [0, 0, 15], l_foot: [0.3, 0.18, 0], r_foot: [0.16, -0.1, 0], loose: 1, reach: [-0.55, 0.46, 0.04], is: impact slide}
        - {t: 0.5, head: [-2, 0, 45], r_foot: [0.26, -0.12, 0], knee: 40, is: slide}
  fall_off_chair:
    - keys:  # nods off, and tips out sideways
        - {pose: sit}
        - {t: 0.55, hips: [0, 6], spine: [22, 12], head: [28, 12], r_hand: [0.08, -0.08, -0.47], r_palm: 0}
        - {t: 0.3, at: [-0.39, -0.05, 0.55], hips: [8, 22], spine: [24, 20], head: [20, 10], l_foot: [0, 0.13, 0, 15, 8], r_hand: [0.1, -0.2, -0.44]}
        - {t: 0.22, at: [-0.3, -0.36, 0.47], hips: [10, 48], spine: [20, 8], head: [8, -10], l_foot: [0.08, 0.1, 0.1], loose: 0.6, l_hand: [0.3, 0, -0.2], l_palm: 0, seated: 0}
        - {t: 0.19, at: [-0.2, -0.58, 0.17], hips: [0, 70, 15], spine: [18, -4], l_foot: [0.2, -0.04, 0.18], r_foot: [0.1, -0.05, 0], loose: 1, r_reach: [0.36, -1.15, 0.05], r_elbow: -50, is: key impact slide}
        - {t: 0.18, at: [-0.2, -0.6, 0.17], hips: [0, 81, 15], spine: [20], head: [10, 22], l_hand: [0.34, -0.05, -0.15], r_reach: [0.42, -1.2, 0.04], r_elbow: -75}
        - {t: 0.35, at: [-0.2, -0.6, 0.165], hips: [0, 80, 15, -8], head: [12, 32], l_foot: [0.18, -0.02, 0.03], r_foot: [0.04, -0.04, 0], l_hand: [0.33, 0.04, -0.3]}
        - {t: 0.4, head: [15, 34]}
    - keys:  # leans too far forward, and goes over onto knees and chest
        - {pose: sit}
        - {t: 0.55, hips: [26], spine: [30], head: [16], hand: [0.14, 0.08, -0.46], palm: 0}
        - {t: 0.25, at: [-0.36, 0, 0.55], hips: [44], spine: [32], head: [0], foot: [0, 0.13, 0, 12, 8]}
        - {t: 0.24, at: [0.02, 0, 0.54], hips: [62], spine: [24], head: [-20], foot: [0, 0.13, 0, 45, 4], hand: [0.24, 0.12, -0.4], palm: [0.2, 0, -0.8], seated: 0}
        - {t: 0.15, at: [0.42, 0, 0.44], hips: [80], spine: [10], foot: [-0.03, 0.13, 0, 78, 0], reach: [1.1, 0.32, 0.05], elbow: 35, is: slide}
        - {t: 0.19, pose: prone, at: [0.88, 0, 0.12], spine: [-9], head: [-24, 0, 20], reach: [1.25, 0.35, 0.04], is: key impact slide}
        - {t: 0.3, at: [0.89, 0, 0.12], spine: [0], head: [0, 0, 56], reach: [1.42, 0.38, 0.04]}
        - {t: 0.4, head: [3, 0, 66]}
  lie_down_on_bed:  # sits on its edge, and swings the legs up
    - keys:
        - {pose: stand, foot: [0, 0.12, 0, 0, 8]}
        - {t: 0.45, at: [-0.22, 0, 0.75], hips: [26], spine: [12], head: [-8], hand: [-0.05, 0.1, -0.47]}
        - {t: 0.35, pose: sit, at: [-0.43, 0, 0.6], hips: [4], foot: [0, 0.12, 0, 6, 8], reach: [-0.46, 0.31, 0.56]}
        - {t: 0.3, at: [-0.46, 0, 0.61], hips: [-26, 0, 14], spine: [22], head: [10], l_foot: [0.16, 0.28, 0.28], r_foot: [0.16, 0, 0.18], loose: 1}
        - {t: 0.3, at: [-0.48, 0, 0.61], hips: [-46, 0, 42], spine: [26], head: [14], l_foot: [0.02, 0.56, 0.6], r_foot: [0.19, 0.36, 0.56], l_reach: [-0.82, 0.04, 0.54], r_reach: [-0.48, -0.4, 0.54], is: key}
        - {t: 0.45, at: [-0.5, 0, 0.61], hips: [-62, 0, 86], spine: [22], l_foot: [-0.56, 0.68, 0.58], r_foot: [-0.36, 0.64, 0.6], l_reach: [-0.8, -0.08, 0.54], r_reach: [-0.24, -0.1, 0.54]}
        - {t: 0.55, hips: [-89, 0, 90], spine: [2], head: [8], l_foot: [-0.6, 0.825, 0.5], r_foot: [-0.4, 0.825, 0.5], l_reach: [-0.77, 0, 0.55], r_reach: [-0.24, 0, 0.55]}
        - {t: 0.25, head: [8, 0, 12]}
  stand_idle:  # shifts the weight, and looks about
    - repeats: true
      keys:
        - {t: 1.2, pose: stand, at: [0.02, 0.05, 0.902], hips: [1, 3, 3], spine: [1, -4, 4], head: [3, 0, 18], l_foot: [0, 0.13, 0, 0, 8], r_foot: [0.04, -0.14, 0, 0, -15]}
        - {t: 1.1, head: [10, 2, 4]}
        - {t: 1.2, at: [0.03, -0.05, 0.902], hips: [1, -3, -4], spine: [2, 4, -5], head: [2, 0, -22]}
        - {t: 1.3, head: [0, -2, -6]}
    - repeats: true  # hands on the hips
      keys:
        - {t: 1.3, pose: stand, at: [0.03, 0.035, 0.9], hips: [0, 2], spine: [-1, -3, 5], head: [2, 0, 22], foot: [0, 0.16, 0, 0, 12], hand: [0.02, 0.04, -0.37], elbow: 65}
        - {t: 1.2, head: [12, 0, 2]}
        - {t: 1.3, at: [0.03, -0.035, 0.9], hips: [0, -2], spine: [0, 3, -6], head: [0, 0, -20]}
