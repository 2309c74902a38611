# C3D on flow, with batch normalization: 16 flows at 112 px. For a GPU.
_base_ = "c3d_rgb.py"

model = dict(data_preprocessor=dict(mean=None, std=None), backbone=dict(in_channels=2))
pipeline = [
    dict(type="PickMoments", segments=16, trim=0.3, tempo=0.2),
    dict(type="FramePerson", margin=0.4, turn=15, zoom=0.15, shift=0.06, mirror=0.5),
    dict(type="ReadPictures", modality="flow"),
    dict(type="CropPictures", size=112),
    dict(type="DisturbFlow"),
    dict(type="CompressFlow"),
    dict(type="Pack", layout="volume"),
]
