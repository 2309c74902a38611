# Copy this file, edit it and name it under `rooms.templates`. docs/rooms.md explains every key.
width: [4.6, 5.4]
length: [5.3, 6.3]
height: [2.45, 2.9]
l_shaped: 0.35
windows: [1, 2]
doors: [1, 2]
curtains: 0.85
floors: [planks, planks, planks, parquet, parquet, carpet, tile]
walls: [plaster, plaster, accent, wallpaper]
wall_colours: ["#e6e4de", "#e4e0d5", "#ddd5c4", "#d6d6d3", "#d9dcd3", "#e3d9c6"]
fabric_colours: ["#4f6279", "#7d4438", "#6f7a62", "#a98a4c", "#35434f", "#8c7565", "#4d6a68", "#6b3a3e"]
ceiling_lights: [dome, drum]

furniture:
  - kind: tv_stand
    top: tv
    clutter: &ornaments [photo_frame, photo_frame, vase, small_plant, books, candles, flowers, magazines]
    with:
      - {kind: speaker, at: beside, count: 2, chance: 0.3}
  - kind: [sofa, sofa, corner_sofa]
    place: [wall, wall, open]
    facing: tv_stand
    with:
      - kind: coffee_table
        at: front
        gap: 0.3
        clutter: &on_tables [mug, mug, magazines, books, remote, remote, plate, bottle, candles, fruit_bowl, laptop]
      - {kind: rug, at: front, gap: -0.15, chance: 0.8}
      - {kind: [picture, photos], at: above}
      - {kind: floor_lamp, at: beside, chance: 0.6}
      - {kind: side_table, at: beside, top: table_lamp, clutter: [mug, books, remote]}
      - {kind: [armchair, easy_chair, pouf], at: across, chance: 0.7}
  - kind: [dining_table, round_table]
    place: [open, wall_end, wall]
    chance: 0.8
    clutter: [plate, mug, papers, flowers, fruit_bowl, bottle, laptop, magazines]
    with:
      - {kind: chair, at: around, count: [3, 4]}
  - {kind: bookshelf, clutter: [small_plant, books, vase]}
  - kind: [sideboard, low_shelf, dresser]
    count: [2, 3]
    top: table_lamp
    clutter: *ornaments
    with:
      - {kind: [picture, photos], at: above, chance: 0.7}
  - kind: [armchair, easy_chair]
    place: [corner, near_wall]
    with:
      - {kind: [floor_lamp, pouf], at: beside}
  - {kind: [armchair, easy_chair], place: anywhere, facing: tv_stand, chance: 0.7}
  - {kind: plant, place: [corner, near_wall], count: [1, 3]}
  - {kind: floor_lamp, place: [corner, near_wall], chance: 0.5}
  - {kind: side_table, place: near_wall, clutter: *on_tables}
  - {kind: [pouf, chair, drying_rack, laundry_basket], place: anywhere, count: [1, 3]}
  - {kind: [rug, small_rug], place: open, chance: 0.5}
  - {kind: [bag, shoes, shoes, carton, waste_bin, books], place: near_wall, count: [4, 7]}
  - {kind: [wall_shelf, coat_hooks, radiator], count: [1, 3]}
  - {kind: [picture, picture, photos], count: [3, 5]}
  - {kind: clock, chance: 0.5}
  - {kind: [vent, fuse_box, air_conditioner, switch], count: [0, 2]}
  - {kind: socket, count: [2, 4]}
