# Silhouettes in an LDA embedding, matched by correlation.
kind: silhouettes
embedding: lda
distance: correlation
