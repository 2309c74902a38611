# PoseC3D on keypoints: a narrow SlowOnly, 16 moments at 32 px. For a CPU.
_base_ = "posec3d.py"

model = dict(
    data_preprocessor=dict(size=32),
    backbone=dict(
        depth=18,
        stage_blocks=(1, 1, 2),
        conv1_kernel=(1, 5, 5),
        conv1_stride_s=2,
        with_pool1=False,
        spatial_strides=(1, 2, 2),
    ),
    cls_head=dict(in_channels=128, dropout_ratio=0.1),
)
steps = dict(PickMoments=dict(segments=16))
samples = 100_000
optim_wrapper = dict(optimizer=dict(lr=4e-3))
train_dataloader = dict(batch_size=32)
