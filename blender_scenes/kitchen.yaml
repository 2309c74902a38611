# Copy this file, edit it and name it under `rooms.templates`. docs/rooms.md explains every key.
width: [4.4, 5.0]
length: [5.0, 5.8]
height: [2.45, 2.8]
l_shaped: 0.35
windows: [1, 2]
doors: [1, 2]
curtains: 0.4
floors: [tile, tile, tile, planks, planks, vinyl]
walls: [plaster, plaster, accent]
wall_colours: ["#e6e4de", "#e5e0d2", "#e3dbc0", "#d8dad8", "#d9ded4"]
fabric_colours: ["#5a7088", "#8c4238", "#77866c", "#b39a5c", "#434c55", "#9b9184"]
ceiling_lights: [dome, dome, drum, panel]

furniture:
  - kind: kitchen_units
    top: [kettle, dish_rack]
    clutter: &on_worktops [chopping_board, jars, jars, bottle, bottle, mug, packet, plate, pan, toaster, fruit_bowl]
    with:
      - {kind: fridge, at: beside, gap: 0.02, clutter: [packet, jars]}
      - {kind: small_rug, at: front, chance: 0.4}
      - {kind: waste_bin, at: beside}
  - kind: [dining_table, dining_table, round_table]
    place: [open, open, wall_end]
    clutter: [plate, plate, mug, mug, bottle, fruit_bowl, flowers, magazines, packet, papers]
    with:
      - {kind: chair, at: around, count: [4, 6]}
  - kind: island
    place: [open, wall_end]
    chance: 0.6
    clutter: *on_worktops
    with:
      - {kind: stool, at: behind}
  - kind: counter
    top: [microwave, coffee_maker]
    clutter: *on_worktops
    with:
      - {kind: washing_machine, at: beside, gap: 0.02, chance: 0.5, clutter: [folded_laundry, bottle, packet]}
  - kind: [sideboard, low_shelf, dresser]
    count: [1, 3]
    top: table_lamp
    clutter: [jars, bottle, small_plant, fruit_bowl, books, papers, vase]
    with:
      - {kind: [wall_shelf, picture], at: above}
  - {kind: plant, place: [corner, near_wall], count: [0, 2]}
  - {kind: [stool, chair], place: [near_wall, anywhere], count: [1, 3]}
  - {kind: small_rug, place: open, chance: 0.4}
  - {kind: [waste_bin, carton, bag, shoes, laundry_basket, bottle], place: near_wall, count: [4, 8]}
  - {kind: [wall_shelf, pinboard, coat_hooks, radiator, wall_cupboard], count: [3, 5]}
  - {kind: [picture, poster, photos], count: [2, 4]}
  - {kind: clock, chance: 0.8}
  - {kind: [vent, fuse_box, switch], count: [1, 2]}
  - {kind: socket, count: [2, 3]}
