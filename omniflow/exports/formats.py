"""Every export format, by the name that users type."""

from collections.abc import Callable

from omniflow.exports.coco import write_cepdof, write_coco
from omniflow.exports.flow_benchmarks import write_kitti, write_sintel
from omniflow.exports.job import Job
from omniflow.exports.mmaction import write_pose, write_rawframes
from omniflow.exports.shards import write_webdataset
from omniflow.exports.yolo import write_yolo, write_yolo_obb, write_yolo_pose

FORMATS: dict[str, Callable[[Job], None]] = {
    "coco": write_coco,
    "yolo": write_yolo,
    "yolo-pose": write_yolo_pose,
    "yolo-obb": write_yolo_obb,
    "cepdof": write_cepdof,
    "rawframes": write_rawframes,
    "pose": write_pose,
    "sintel": write_sintel,
    "kitti": write_kitti,
    "webdataset": write_webdataset,
}
