"""Tests that count.

Flow and joints land between pixels, where an edge or a thin limb can spoil any single comparison. So such a test
counts the cases that it can judge, and fails when too large a share of them disagree.
"""

from dataclasses import dataclass, replace

import numpy as np


@dataclass(frozen=True)
class Vote:
    """Evidence for one fault, from one frame."""

    fault: str
    against: int  # how many of those judged show the fault
    judged: int
    share: float  # of those judged, how many a sound clip stays well under
    spare: int  # how many more are let pass, so that a few pixels prove nothing

    @classmethod
    def of(cls, fault: str, wrong: np.ndarray, share: float, spare: int) -> "Vote":
        return cls(fault, int(wrong.sum()), len(wrong), share, spare)

    @property
    def fails(self) -> bool:
        return self.against > self.share * self.judged + self.spare


def pooled(votes: list[Vote]) -> Vote:
    """Frames that each prove nothing may do so together. Neighbours err alike, so more is let pass."""
    against, judged = sum(vote.against for vote in votes), sum(vote.judged for vote in votes)
    return replace(votes[0], against=against, judged=judged, spare=round(votes[0].spare * len(votes) ** 0.5))
