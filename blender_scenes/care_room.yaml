# Copy this file, edit it and name it under `rooms.templates`. docs/rooms.md explains every key.
width: [4.3, 5.0]
length: [5.0, 5.6]
height: [2.5, 2.85]
l_shaped: 0.45
windows: [1, 2]
doors: [1, 2]
curtains: 0.9
floors: [vinyl, vinyl, planks, planks]
walls: [plaster, accent, dado]
wall_colours: ["#e6e4dc", "#e6dfc8", "#dde2d6", "#e5dace", "#d9dfe1"]
fabric_colours: ["#6d8b7a", "#b08a4e", "#8f4a40", "#5f7c9c", "#a8775a", "#7f8a55"]
ceiling_lights: [dome, dome, panel]

furniture:
  - kind: care_bed
    place: [wall, wall, wall, wall_end]
    with:
      - kind: nightstand
        at: beside
        top: table_lamp
        clutter: &at_hand [mug, bottle, packet, packet, remote, photo_frame, books]
      - {kind: overbed_table, at: beside, chance: 0.7, clutter: [plate, mug, bottle, magazines, packet]}
      - {kind: drip_stand, at: beside, chance: 0.4}
      - {kind: [picture, photos], at: above}
  - {kind: wardrobe, clutter: [carton, folded_laundry]}
  - kind: [round_table, dining_table]
    place: [open, wall, wall_end]
    clutter: [flowers, mug, plate, magazines, papers, bottle, fruit_bowl, packet]
    with:
      - {kind: [visitor_chair, chair], at: around, count: [2, 3]}
  - kind: [easy_chair, easy_chair, armchair]
    place: [corner, near_wall]
    with:
      - {kind: side_table, at: beside, clutter: *at_hand}
      - {kind: floor_lamp, at: beside, chance: 0.7}
      - {kind: pouf, at: front, gap: 0.15, chance: 0.3}
  - kind: [dresser, sideboard]
    count: [1, 2]
    clutter: [photo_frame, photo_frame, flowers, small_plant, vase, telephone, folded_laundry, books]
    with:
      - {kind: [wall_tv, photos, picture], at: above}
  - {kind: wheelchair, place: [near_wall, anywhere], chance: 0.7}
  - {kind: rollator, place: [near_wall, anywhere], chance: 0.7}
  - {kind: low_shelf, chance: 0.6, clutter: [photo_frame, small_plant, books]}
  - {kind: plant, place: [corner, near_wall], count: [0, 2]}
  - {kind: visitor_chair, place: [near_wall, anywhere], count: [1, 2]}
  - {kind: [waste_bin, shoes, shoes, laundry_basket, bag], place: near_wall, count: [3, 6]}
  - {kind: [coat_hooks, wall_shelf, pinboard, radiator], count: [2, 3]}
  - {kind: [picture, photos, photos, poster], count: [3, 5]}
  - {kind: [cable_duct, vent, fuse_box, wall_cupboard], count: [1, 3]}
  - {kind: clock, chance: 0.8}
  - {kind: [socket, socket, switch], count: [3, 5]}
