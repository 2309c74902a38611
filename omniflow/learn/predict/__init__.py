"""Labelling each tracked person over time."""

from omniflow.learn.predict.result import NONE, Person, Prediction, Segment
from omniflow.learn.predict.run import predict

__all__ = ["NONE", "Person", "Prediction", "Segment", "predict"]
