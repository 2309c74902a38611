"""The plan of one clip: room, camera, people and props, as frozen arrays."""
