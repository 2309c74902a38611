# Two-stream C3D, by a linear classifier on the streams' joined features. For a CPU.
kind: fusion
join: early
members: [c3d_rgb_cpu, c3d_flow_cpu]
