# TSN on flow: ResNet-50 from ImageNet, 5 stacks of 5 flows at 160 px. For a GPU.
_base_ = "tsn_rgb.py"

model = dict(data_preprocessor=dict(mean=None, std=None), backbone=dict(in_channels=10, rgb_first=False))
pipeline = [
    dict(type="PickMoments", segments=5, stack=5, trim=0.3, tempo=0.2),
    dict(type="FramePerson", margin=0.5, turn=15, zoom=0.2, shift=0.08, mirror=0.5),
    dict(type="ReadPictures", modality="flow"),
    dict(type="CropPictures", size=160),
    dict(type="DisturbFlow"),
    dict(type="CompressFlow"),
    dict(type="Pack", layout="segments"),
]
