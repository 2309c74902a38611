# PoseC3D on keypoints: a shallow SlowOnly on coarse, soft heatmaps, 16 moments at 16 px. For a CPU.
_base_ = "posec3d.py"

model = dict(
    data_preprocessor=dict(size=16, sigma=0.06),
    backbone=dict(depth=18, base_channels=48, stage_blocks=(1, 1, 1), conv1_kernel=(1, 5, 5), conv1_stride_s=4),
    cls_head=dict(in_channels=192),
)
steps = dict(PickMoments=dict(segments=16))
samples = 200_000
optim_wrapper = dict(optimizer=dict(lr=5e-3))
