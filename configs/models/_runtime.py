# What all of OmniFlow's MMAction2 configs share.
custom_imports = dict(imports=["omniflow.learn.networks.plugin"])
runner_type = "OmniFlowRunner"
default_scope = "mmaction"

data_root = None  # the data set; its train split gives the classes
merge = dict()  # such as dict(fall=["fall_on_face", "rugpull"], other="rest")
steps = dict()  # changes to the pipelines' steps by name, such as dict(CropPictures=dict(size=128))

# With no max_epochs, there are as many as show the network `samples` clips, and at most 100.
train_cfg = dict(type="EpochBasedTrainLoop", max_epochs=None)
val_cfg = dict(type="ValLoop")
test_cfg = dict(type="TestLoop")
val_evaluator = test_evaluator = dict(type="ActionMetric")

optim_wrapper = dict(optimizer=dict(type="AdamW", lr=1e-3, weight_decay=0.05, fused=True))
param_scheduler = [
    dict(type="LinearLR", start_factor=0.05, end=40, by_epoch=False),
    dict(type="CosineAnnealingLR", eta_min=0, by_epoch=False),
]

default_hooks = dict(
    checkpoint=dict(type="CheckpointHook", interval=1, max_keep_ckpts=2),
    logger=dict(type="LoggerHook", interval=50, ignore_last=False),
)
env_cfg = dict(mp_cfg=dict(mp_start_method="fork", opencv_num_threads=0), dist_cfg=dict(backend="nccl"))
randomness = dict(seed=0)
load_from = None
resume = False

# One pipeline serves all splits: its steps are random only in training.
pipeline = []
# With num_workers=None, a loader is sized to the machine.
train_dataloader = dict(
    batch_size=32,
    num_workers=None,
    sampler=dict(type="DefaultSampler", shuffle=True),
    dataset=dict(type="OmniFlowDataset", split="train"),
)
val_dataloader = dict(
    batch_size=16,
    num_workers=None,
    sampler=dict(type="DefaultSampler", shuffle=False),
    dataset=dict(type="OmniFlowDataset", split="val"),
)
test_dataloader = dict(val_dataloader, dataset=dict(type="OmniFlowDataset", split="test"))
