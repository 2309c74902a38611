# C3D on RGB, a quarter as wide: 16 frames at 40 px. For a CPU.
_base_ = "c3d_rgb.py"

model = dict(backbone=dict(width=16, features=256, init_std=0.06), cls_head=dict(in_channels=256))
steps = dict(CropPictures=dict(size=40))
samples = 14_000
optim_wrapper = dict(optimizer=dict(lr=2e-3))
