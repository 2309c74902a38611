# Two-stream C3D, by the mean of the streams' scores. For a CPU.
kind: fusion
join: late
members: [c3d_rgb_cpu, c3d_flow_cpu]
