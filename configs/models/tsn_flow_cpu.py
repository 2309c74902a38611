# TSN on flow: ResNet-18 from ImageNet, 4 stacks of 5 flows at 64 px. For a CPU.
_base_ = "tsn_flow.py"

model = dict(backbone=dict(depth=18, pretrained="timm/resnet18.a1_in1k"), cls_head=dict(in_channels=512))
steps = dict(PickMoments=dict(segments=4), CropPictures=dict(size=64))
samples = 40_000
optim_wrapper = dict(optimizer=dict(lr=1e-3))
