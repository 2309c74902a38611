# Silhouettes in a PCA embedding, matched by the median Hausdorff distance.
kind: silhouettes
embedding: pca
distance: hausdorff
dimensions: 60
