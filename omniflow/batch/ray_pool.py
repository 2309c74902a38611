"""A Ray cluster as a pool: each node runs the same local pool, and so sizes, watches and ends its own workers."""

import logging
import socket
import time
from collections import Counter
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from omniflow.batch.child import Fault
from omniflow.batch.devices import choose_gpus
from omniflow.batch.identity import identify
from omniflow.batch.local_pool import LocalPool
from omniflow.batch.pool import Report
from omniflow.batch.set_folder import differences, stored_identity
from omniflow.batch.worker import MakerFactory
from omniflow.config.generate import Config
from omniflow.config.load import change_paths
from omniflow.errors import InputError
from omniflow.people.bodies import prepare_bodies

try:
    import ray
    from ray.exceptions import RayActorError, RayError, RayTaskError
    from ray.util.scheduling_strategies import NodeAffinitySchedulingStrategy
except ModuleNotFoundError:
    raise InputError("--ray needs Ray. In OmniFlow's folder: pip install -c constraints.txt '.[ray]'") from None

_WAIT_SECONDS = 0.2
_LOOK_SECONDS = 5  # between looks for new nodes
_STARTS_PER_NODE = 3
_NO_NODE_SECONDS = 600

Order = tuple[str, int, int]  # the arguments of `Pool.start`


class NodeAgent:
    """The actor on one node."""

    def open(self, config: Config, new_maker: MakerFactory, clips: int, cores: int) -> tuple[list[str], list[Report]]:
        if not config.out.is_dir():
            raise InputError(f"it does not see {config.out}: all nodes need that folder, on shared storage")
        if found := list(differences(stored_identity(config.out), identify(config))):
            raise InputError(f"it would make other data: {found[0]}")
        prepare_bodies()
        self._pool = LocalPool(config, new_maker, clips, choose_gpus(config), cores)
        return self._pool.workers, []

    def exchange(self, orders: list[Order]) -> tuple[list[str], list[Report]]:
        for order in orders:
            self._pool.start(*order)
        return self._pool.workers, self._pool.wait()


@dataclass
class _Node:
    host: str
    cores: int
    agent: Any
    call: Any  # the one that is under way
    workers: list[str] = field(default_factory=list)
    orders: list[Order] = field(default_factory=list)
    busy: set[str] = field(default_factory=set)


class RayPool:
    """A `Pool`. Nodes may join and leave at any time."""

    def __init__(self, config: Config, new_maker: MakerFactory, clips: int) -> None:
        assert config.ray
        _connect(config.ray)
        anywhere = Config.model_validate(change_paths(config.model_dump(exclude_unset=True), Path.absolute))
        self._opening = (anywhere.model_copy(update={"out": config.out.absolute()}), new_maker, clips)
        self._nodes: dict[str, _Node] = {}
        self._starts: Counter[str] = Counter()
        self._looked = float("-inf")
        self._had_node = time.monotonic()
        self.workers: list[str] = []
        self.cores = sum(int(node["Resources"]["CPU"]) for node in _working_nodes())
        self.description = f"{self.cores} cores on {len(_working_nodes())} Ray nodes"

    def start(self, worker: str, index: int, attempt: int) -> None:
        name, _, slot = worker.partition("/")
        self._nodes[name].orders.append((slot, index, attempt))
        self._nodes[name].busy.add(slot)

    def wait(self) -> list[Report]:
        self._add_nodes()
        calls = {node.call: name for name, node in self._nodes.items()}
        if not calls:
            time.sleep(_WAIT_SECONDS)
            return []
        ready, _ = ray.wait(list(calls), num_returns=len(calls), timeout=_WAIT_SECONDS)
        reports = [report for call in ready for report in self._hear(calls[call])]
        self.workers = [f"{name}/{slot}" for name, node in self._nodes.items() for slot in node.workers]
        self.cores = sum(node.cores for node in self._nodes.values())
        return reports

    def close(self) -> None:
        ray.shutdown()  # this ends the agents, and their workers with them

    def _add_nodes(self) -> None:
        now = time.monotonic()
        if now - self._looked < _LOOK_SECONDS:
            return
        self._looked = now
        for found in _working_nodes():
            name, cores = found["NodeID"], int(found["Resources"]["CPU"])
            if name not in self._nodes and self._starts[name] < _STARTS_PER_NODE:
                self._starts[name] += 1
                agent: Any = ray.remote(NodeAgent).options(
                    num_cpus=cores,
                    num_gpus=found["Resources"].get("GPU", 0),
                    scheduling_strategy=NodeAffinitySchedulingStrategy(name, soft=False),
                ).remote()  # fmt: skip
                self._nodes[name] = _Node(
                    found["NodeManagerHostname"], cores, agent, agent.open.remote(*self._opening, cores)
                )
        if self._nodes:
            self._had_node = now
        elif now - self._had_node > _NO_NODE_SECONDS:
            raise InputError("--ray: the cluster has no working node. The same command resumes.")

    def _hear(self, name: str) -> list[Report]:
        node = self._nodes[name]
        try:
            node.workers, reports = ray.get(node.call)
        except RayTaskError as error:
            raise InputError(f"Ray node {node.host}: {error.cause}") from error
        except RayError as error:
            if isinstance(error, RayActorError) and error.actor_init_failed:
                raise InputError(f"Ray node {node.host} cannot run OmniFlow: {str(error).splitlines()[-1]}") from error
            ray.kill(self._nodes.pop(name).agent)
            return [Report(f"{name}/{slot}", Fault(f"Ray node {node.host} was lost", str(error))) for slot in node.busy]
        node.busy -= {report.worker for report in reports if report.news != "frame"}
        node.call, node.orders = node.agent.exchange.remote(node.orders), []
        return [replace(report, worker=f"{name}/{report.worker}") for report in reports]


def _working_nodes() -> list[dict[str, Any]]:
    return [node for node in ray.nodes() if node["Alive"] and node["Resources"].get("CPU", 0) >= 1]


def _connect(address: str) -> None:
    try:
        if address != "auto":  # Ray would try a wrong address for many minutes
            place = urlsplit(address if "://" in address else f"//{address}")
            if not place.hostname or not place.port:
                raise ValueError("write HOST:PORT of the head node, or auto")
            socket.create_connection((place.hostname, place.port), timeout=10).close()
        ray.init(address=address, logging_level=logging.ERROR, log_to_driver=False)
    except (OSError, ValueError) as error:
        raise InputError(f"--ray {address}: no Ray cluster there: {error}") from None
