"""A support vector machine with a Gaussian kernel, as plain arrays."""

from itertools import combinations

import numpy as np
from scipy.spatial.distance import cdist
from scipy.special import log_expit

from omniflow.learn.recognizer import Arrays

_STEEPNESS = 3.0  # of the chance that a class wins a pair, in the margin


def fit_svm(features: np.ndarray, labels: np.ndarray, c: float, gamma: float, components: int | None) -> Arrays:
    """`gamma` is relative to the features' spread. The arrays include their scaling and their PCA."""
    from sklearn.decomposition import PCA
    from sklearn.svm import SVC

    mean, projection = features.mean(axis=0), np.diag(1 / (features.std(axis=0) + 1e-6))
    if components:
        pca = PCA(min(components, *features.shape), svd_solver="full").fit((features - mean) @ projection)
        projection = projection @ pca.components_.T
    projection *= np.sqrt(gamma / max(((features - mean) @ projection).var(axis=0).sum(), 1e-12))
    machine = SVC(C=c, gamma=1.0, class_weight="balanced").fit((features - mean) @ projection, labels)
    sign = -1 if len(machine.classes_) == 2 else 1  # only of two classes does a positive margin mean the second
    arrays = {
        "mean": mean,
        "projection": projection,
        "vectors": machine.support_vectors_,
        "weights": sign * machine.dual_coef_,
        "biases": sign * machine.intercept_,
    }
    return {name: array.astype(np.float32) for name, array in arrays.items()} | {"counts": machine.n_support_}


def svm_margins(arrays: Arrays, features: np.ndarray) -> np.ndarray:
    """(N, classes, classes): positive where the first class beats the second."""
    kernel = np.exp(-cdist((features - arrays["mean"]) @ arrays["projection"], arrays["vectors"], "sqeuclidean"))
    ends = np.cumsum(arrays["counts"])[:-1]
    # libsvm keeps one weight of each vector for each other class.
    sums = [k @ w.T for k, w in zip(np.hsplit(kernel, ends), np.hsplit(arrays["weights"], ends), strict=True)]
    margins = np.zeros((len(features), len(sums), len(sums)))
    for (first, second), bias in zip(combinations(range(len(sums)), 2), arrays["biases"], strict=True):
        margins[:, first, second] = sums[first][:, second - 1] + sums[second][:, first] + bias
    return margins - margins.transpose(0, 2, 1)


def svm_logits(arrays: Arrays, features: np.ndarray) -> np.ndarray:
    """The log of each class's chance of winning all its pairs."""
    return log_expit(_STEEPNESS * svm_margins(arrays, features)).sum(axis=2)
