# Distances and movement of joints at 7 turning points, and an SVM. Trains in seconds.
kind: skeleton_svm
frames: 7
pca: null
c: 10
gamma: 1
