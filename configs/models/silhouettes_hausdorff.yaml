# Silhouettes in a discriminant embedding, matched by the median Hausdorff distance.
kind: silhouettes
embedding: discriminant
distance: hausdorff
