# Two-stream C3D, by the mean of the streams' scores. For a GPU.
kind: fusion
join: late
members: [c3d_rgb, c3d_flow]
