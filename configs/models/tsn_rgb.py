# TSN on RGB: ResNet-50 from ImageNet, 8 frames with their differences at 160 px. For a GPU.
_base_ = "_runtime.py"

model = dict(
    type="Recognizer2D",
    data_preprocessor=dict(type="ActionDataPreprocessor", mean=[124, 116, 104, 30, 30, 30, 30], std=[58] * 7),
    backbone=dict(type="ImageNetResNet", depth=50, in_channels=7, rgb_first=True, pretrained="timm/resnet50.a1_in1k"),
    cls_head=dict(type="TSNHead", in_channels=2048, dropout_ratio=0.3, label_smooth_eps=0.1, average_clips="prob"),
)
pipeline = [
    dict(type="PickMoments", segments=8, stack=5, trim=0.3),
    dict(type="FramePerson", margin=0.6, turn=15, zoom=0.2, shift=0.08, mirror=0.5),
    dict(type="ReadPictures", modality="rgb"),
    dict(type="Adapt"),
    dict(type="CropPictures", size=160),
    dict(type="Recolour"),
    dict(type="AddDifferences"),
    dict(type="Pack", layout="segments"),
]
samples = 40_000
optim_wrapper = dict(optimizer=dict(lr=5e-4))
train_dataloader = dict(batch_size=16)
