# TSN on RGB: ResNet-18 from ImageNet, 3 frames (8 in testing) with their differences at 80 px. For a CPU.
_base_ = "tsn_rgb.py"

model = dict(backbone=dict(depth=18, pretrained="timm/resnet18.a1_in1k"), cls_head=dict(in_channels=512))
steps = dict(PickMoments=dict(segments=3, test_segments=8), CropPictures=dict(size=80))
samples = 16_000
optim_wrapper = dict(optimizer=dict(lr=1e-3))
