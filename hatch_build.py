"""Put the workflow inside the wheel, so that git holds one copy of it."""

from pathlib import Path

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class WorkflowHook(BuildHookInterface):
    """The adapters share a folder with the package, which a static mapping cannot split."""

    def initialize(self, version: str, build_data: dict) -> None:
        """Map the workflow's files below heatprint/bundled. An editable install needs none."""
        if version != "editable":
            adapters = [f"scripts/{path.name}" for path in Path(self.root).glob("scripts/*.py")]
            for name in ("Snakefile", "config", "envs", "profiles", "workflow", *adapters):
                build_data["force_include"][name] = f"heatprint/bundled/{name}"
