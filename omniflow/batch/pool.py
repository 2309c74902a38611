"""What a run needs from a pool of workers, on one machine or on many."""

from dataclasses import dataclass
from typing import Literal, Protocol

from omniflow.batch.child import Fault


@dataclass(frozen=True)
class Report:
    """News of the clip that a worker was given. "done" or a fault is the last."""

    worker: str
    news: Literal["frame", "done"] | Fault


class Pool(Protocol):
    workers: list[str]  # may change from one `wait` to the next
    cores: int
    description: str

    def start(self, worker: str, index: int, attempt: int) -> None:
        """Give an idle worker a clip. `attempt` counts from 0."""

    def wait(self) -> list[Report]:
        """What has happened since the last call. Returns within a fraction of a second."""

    def close(self) -> None:
        """End all workers, busy or not."""
