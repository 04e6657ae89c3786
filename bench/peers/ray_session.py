import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any


@contextmanager
def local_ray(cores: int) -> Iterator[Any]:
    """Yields `ray.data`, with a new Ray that stays on loopback."""
    with TemporaryDirectory(prefix="ray") as home:
        # Without this file, Ray asks the clouds' metadata servers where it runs, even with its statistics off.
        Path(home, "ray_bootstrap_config.yaml").write_text("provider: { type: local }\n")
        os.environ.update(
            HOME=home,
            AWS_EC2_METADATA_DISABLED="true",
            RAY_USAGE_STATS_ENABLED="0",
            # On Linux too, this is what keeps the node's address on loopback. Ray reads it when it is imported.
            RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER="0",
        )
        import ray.data

        ray.init("local", num_cpus=cores, include_dashboard=False, _node_ip_address="127.0.0.1", _temp_dir=home)
        ray.data.DataContext.get_current().enable_progress_bars = False
        try:
            yield ray.data
        finally:
            ray.shutdown()
