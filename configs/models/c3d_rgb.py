# C3D on RGB, with batch normalization: 16 frames at 112 px. For a GPU.
_base_ = "_runtime.py"

model = dict(
    type="Recognizer3D",
    data_preprocessor=dict(type="ActionDataPreprocessor", mean=[115] * 3, std=[58] * 3, format_shape="NCTHW"),
    backbone=dict(type="AnyC3D", in_channels=3, norm_cfg=dict(type="BN3d"), dropout_ratio=0.2, init_std=0.02),
    cls_head=dict(
        type="I3DHead",
        in_channels=4096,
        spatial_type=None,
        dropout_ratio=0.2,
        label_smooth_eps=0.1,
        average_clips="prob",
    ),
)
pipeline = [
    dict(type="PickMoments", segments=16, trim=0.3),
    dict(type="FramePerson", margin=0.4, turn=15, zoom=0.15, shift=0.06, mirror=0.5),
    dict(type="ReadPictures", modality="rgb"),
    dict(type="Adapt"),
    dict(type="CropPictures", size=112),
    dict(type="Recolour"),
    dict(type="Pack", layout="volume"),
]
samples = 60_000
optim_wrapper = dict(optimizer=dict(type="ConvMuon", lr=5e-4))
train_dataloader = dict(batch_size=16)
