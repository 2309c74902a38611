# The mean of TSN's scores on RGB and on flow. For a CPU.
kind: fusion
join: late
members: [tsn_rgb_cpu, tsn_flow_cpu]
