# Skeletons alone, for pose-based recognizers. Blender never starts.
out: out/keypoints
clips: 4800
frames: 60
size: 1200
modalities: [keypoints]
