# The mean of TSN's scores on RGB and on flow. For a GPU.
kind: fusion
join: late
members: [tsn_rgb, tsn_flow]
