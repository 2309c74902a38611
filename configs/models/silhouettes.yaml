# Silhouettes in a discriminant embedding, matched by correlation.
kind: silhouettes
embedding: discriminant
distance: correlation
