# TSN on flow: ResNet-18 from ImageNet, 3 stacks of 5 flows (6 in testing) at 64 px. For a CPU.
_base_ = "tsn_flow.py"

model = dict(backbone=dict(depth=18, pretrained="timm/resnet18.a1_in1k"), cls_head=dict(in_channels=512))
steps = dict(PickMoments=dict(segments=3, test_segments=6), CropPictures=dict(size=64))
samples = 24_000
optim_wrapper = dict(optimizer=dict(lr=1e-3))
