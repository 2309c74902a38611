# Copy this file, edit it and name it under `rooms.templates`. docs/rooms.md explains every key.
width: [4.9, 5.7]
length: [5.6, 6.8]
height: [2.6, 3.1]
l_shaped: 0.25
windows: [1, 3]
doors: [1, 2]
curtains: 0.1
floors: [carpet, carpet, carpet_tile, carpet_tile, vinyl, planks]
walls: [plaster, plaster, accent, dado]
wall_colours: ["#e4e4e0", "#d9d8d2", "#dedacd", "#d2d5d6"]
fabric_colours: ["#8a4444", "#34496e", "#44474d", "#4f6b5c", "#5c6f80", "#96603a"]
ceiling_lights: panel

furniture:
  - kind: meeting_table
    place: [open, open, wall_end]
    count: [1, 2]
    chance: 0.85
    clutter: [papers, papers, papers, folder, laptop, laptop, mug, bottle, remote]
    with:
      - {kind: [visitor_chair, visitor_chair, office_chair], at: around, count: [5, 8]}
  - kind: desk
    place: [wall_end, open]
    count: [1, 2]
    top: computer
    clutter: &on_desks [papers, papers, folder, mug, telephone, pen_pot, books, bottle, desk_lamp, small_plant]
    with:
      - &desk_chair {kind: office_chair, at: seat}
      - {kind: desk, at: behind, gap: 0.01, top: computer, clutter: *on_desks, with: [*desk_chair]}
  - kind: desk
    count: [2, 3]
    top: computer
    clutter: *on_desks
    with:
      - *desk_chair
      - {kind: [pinboard, wall_shelf, poster], at: above, chance: 0.7}
      - {kind: waste_bin, at: beside, chance: 0.7}
  - {kind: whiteboard, count: [1, 2]}
  - {kind: file_shelf, count: [1, 2], clutter: [carton, papers, small_plant, books]}
  - {kind: sideboard, top: [printer, table_lamp], clutter: [papers, coffee_maker, mug, packet]}
  - kind: visitor_chair
    chance: 0.7
    with:
      - {kind: visitor_chair, at: beside, count: [1, 4]}
  - {kind: filing_cabinet, count: [1, 2], clutter: [papers, small_plant, books, folder]}
  - {kind: [visitor_chair, office_chair], place: anywhere, count: [2, 4]}
  - {kind: [plant, plant, coat_stand, floor_lamp], place: [corner, near_wall], count: [1, 3]}
  - {kind: [bag, bag, carton, waste_bin], place: near_wall, count: [4, 7]}
  - {kind: [wall_tv, air_conditioner, radiator, coat_hooks], count: [1, 3]}
  - {kind: [poster, poster, pinboard, picture], count: [3, 6]}
  - {kind: [cable_duct, cable_duct, vent, fuse_box, fire_extinguisher, wall_cupboard], count: [3, 6]}
  - {kind: clock, chance: 0.6}
  - {kind: [socket, socket, switch], count: [4, 7]}
