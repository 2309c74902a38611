"""Every export format, by the name that users type. Functions are named, not imported, so that `--help` is quick."""

FORMATS = {
    "coco": "coco:write_coco",
    "yolo": "yolo:write_yolo",
    "yolo-pose": "yolo:write_yolo_pose",
    "yolo-obb": "yolo:write_yolo_obb",
    "cepdof": "coco:write_cepdof",
    "rawframes": "mmaction:write_rawframes",
    "pose": "mmaction:write_pose",
    "sintel": "flow_benchmarks:write_sintel",
    "kitti": "flow_benchmarks:write_kitti",
    "webdataset": "shards:write_webdataset",
}
