"""Makes `Eaters-v0` known to Gymnasium, whichever of the two packages is imported first.

Importing Gymnasium here would add a good part of a second to the start of every world and player.
"""

from __future__ import annotations

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from importlib.machinery import ModuleSpec
    from types import ModuleType


def register_with_gymnasium() -> None:
    """Registers the environment now, or else as soon as Gymnasium has been imported."""
    if sys.modules.get("gymnasium"):
        _register()
    else:
        sys.meta_path.insert(0, _GymnasiumWatcher())


def _register() -> None:
    import gymnasium

    if "Eaters-v0" not in gymnasium.registry:
        gymnasium.register("Eaters-v0", entry_point="eaters.gym_env:EatersEnv")


class _GymnasiumWatcher:
    """Lets the other finders find Gymnasium, and adds the registration to the end of its import."""

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if name != "gymnasium":
            return None
        others = (finder for finder in sys.meta_path if not isinstance(finder, _GymnasiumWatcher))
        specs = (finder.find_spec(name, path, target) for finder in others)
        spec = next((spec for spec in specs if spec is not None), None)
        if spec is None or spec.loader is None:
            return spec
        execute = spec.loader.exec_module

        def execute_and_register(module: ModuleType) -> None:
            execute(module)
            # The loader of an archive serves all the modules in it.
            if module.__name__ == name:
                _register()

        spec.loader.exec_module = execute_and_register  # type: ignore[method-assign]
        return spec
