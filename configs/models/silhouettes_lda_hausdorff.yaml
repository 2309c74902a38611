# Silhouettes in an LDA embedding, matched by the median Hausdorff distance.
kind: silhouettes
embedding: lda
distance: hausdorff
