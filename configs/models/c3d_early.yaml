# Two-stream C3D, by a linear classifier on the streams' joined features. For a GPU.
kind: fusion
join: early
members: [c3d_rgb, c3d_flow]
