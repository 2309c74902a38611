# Silhouettes in a PCA embedding, matched by correlation.
kind: silhouettes
embedding: pca
distance: correlation
dimensions: 60
