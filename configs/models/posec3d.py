# PoseC3D on keypoints: SlowOnly-50, 32 moments at 32 px. For a GPU.
_base_ = "_runtime.py"

model = dict(
    type="Recognizer3D",
    data_preprocessor=dict(type="Heatmaps", size=32, sigma=0.04),
    backbone=dict(
        type="ResNet3dSlowOnly",
        depth=50,
        in_channels=23,
        base_channels=32,
        num_stages=3,
        out_indices=(2,),
        stage_blocks=(4, 6, 3),
        conv1_stride_s=4,
        with_pool1=False,
        inflate=(1, 1, 1),
        spatial_strides=(1, 2, 2),
        temporal_strides=(1, 2, 2),
        dilations=(1, 1, 1),
    ),
    cls_head=dict(type="I3DHead", in_channels=512, dropout_ratio=0.1, label_smooth_eps=0.1, average_clips="prob"),
)
pipeline = [
    dict(type="Restage"),
    dict(type="DisturbKeypoints"),
    dict(type="PickMoments", segments=32, scatter=0, trim=0.5, halves=["sit_and_stand_up"], tempo=0.2, warp=0.6),
    dict(type="FramePerson", margin=0.2, turn=10, zoom=0.12, shift=0.04, mirror=0.5),
    dict(type="CropKeypoints"),
    dict(type="Pack", layout="joints"),
]
samples = 150_000
optim_wrapper = dict(optimizer=dict(type="ConvMuon", lr=3e-3, weight_decay=0.1))
train_dataloader = dict(batch_size=64, collate_fn=dict(type="default_collate"))
