"""A real two-node Ray cluster on loopback. It prints its address, and a line of input kills the second node."""

import os
import sys
import tempfile
from unittest.mock import patch

# Ray uses the loopback address only, and reports nothing.
ENVIRONMENT = {"RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0", "RAY_USAGE_STATS_ENABLED": "0"}

if __name__ == "__main__":
    from ray._private.node import Node
    from ray.cluster_utils import Cluster

    # Even with the dashboard and usage statistics off, Ray's API server asks cloud metadata services where it runs.
    with patch.object(Node, "start_api_server"), tempfile.TemporaryDirectory(dir="/tmp") as short_path:
        os.environ["RAY_TMPDIR"] = short_path
        options = {"num_cpus": 1, "node_ip_address": "127.0.0.1"}
        cluster = Cluster()
        cluster.add_node(include_dashboard=False, no_monitor=True, **options)
        second = cluster.add_node(**options)
        print("address", cluster.address, flush=True)
        for _ in sys.stdin:
            cluster.remove_node(second, allow_graceful=False)
        cluster.shutdown()
