# Copy this file, edit it and name it under `rooms.templates`. docs/rooms.md explains every key.
width: [4.5, 5.1]
length: [5.0, 5.6]
height: [2.4, 2.8]
l_shaped: 0.3
windows: [1, 2]
doors: 1
curtains: 0.95
floors: [planks, planks, parquet, carpet, carpet]
walls: [plaster, accent, wallpaper]
wall_colours: ["#e6e4de", "#e2dcd0", "#d3d9dc", "#ded5cd", "#d6dacf", "#d8d6d4"]
fabric_colours: ["#667c96", "#a37c78", "#7f8b75", "#b39a62", "#3c4860", "#8d8378", "#5f7f80", "#74505a"]
ceiling_lights: [dome, drum]

furniture:
  - kind: [double_bed, double_bed, double_bed, single_bed]
    with:
      - {kind: nightstand, at: beside, count: 2, top: table_lamp, clutter: [books, mug, remote, packet, bottle]}
      - {kind: [picture, photos], at: above, chance: 0.8}
      - {kind: [small_rug, rug], at: front, gap: -0.1, chance: 0.6}
      - {kind: shoes, at: front, gap: 0.1, chance: 0.3}
  - {kind: wardrobe, clutter: [carton, folded_laundry]}
  - kind: desk
    chance: 0.7
    top: [laptop, desk_lamp]
    clutter: [papers, books, mug, pen_pot, small_plant, bottle, remote]
    with:
      - {kind: [office_chair, chair], at: seat}
      - {kind: [wall_shelf, pinboard], at: above}
      - {kind: waste_bin, at: beside}
  - kind: dresser
    count: [1, 2]
    clutter: [photo_frame, vase, small_plant, jars, folded_laundry, books, candles, flowers]
    with:
      - {kind: [picture, photos, wall_tv], at: above, chance: 0.8}
  - kind: [armchair, easy_chair]
    place: [corner, near_wall]
    with:
      - {kind: [floor_lamp, side_table], at: beside, clutter: [books, mug]}
  - {kind: [bookshelf, low_shelf], clutter: [books, small_plant, photo_frame]}
  - {kind: plant, place: [corner, near_wall], count: [0, 2]}
  - {kind: laundry_basket, place: near_wall}
  - {kind: [drying_rack, pouf, chair, clothes], place: anywhere, count: [2, 4]}
  - {kind: [small_rug, rug], place: open, chance: 0.6}
  - {kind: [bag, shoes, shoes, clothes, clothes, suitcase, carton], place: near_wall, count: [4, 8]}
  - {kind: [coat_hooks, wall_shelf, radiator], count: [1, 3]}
  - {kind: [picture, photos, poster], count: [3, 5]}
  - {kind: [vent, air_conditioner, switch], count: [0, 2]}
  - {kind: socket, count: [2, 4]}
