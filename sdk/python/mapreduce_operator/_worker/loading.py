"""Runs a module's top level afresh for each attempt. What it imports from elsewhere stays loaded."""

import importlib.util
import inspect
import os
import sys
from types import ModuleType

from .._functions import NAMES, InvalidModuleError, functions_in, holder_in


class Loader:
    def __init__(self, path: str) -> None:
        self.folder = os.path.dirname(path)
        self._path = path

    def load(self) -> ModuleType:
        stem = os.path.basename(self._path).removesuffix(".py")
        if stem in sys.stdlib_module_names:
            raise InvalidModuleError(f"The module {stem}.py would hide Python's own module of that name. Rename it.")
        for name in self._loaded_from(self.folder):
            del sys.modules[name]
        # A side file is a link to a copy that outlives the attempt.
        side_folders = [os.path.dirname(os.path.realpath(name)) for name in os.listdir() if os.path.islink(name)]
        for folder in (*side_folders, self.folder):
            if folder not in sys.path:
                sys.path.insert(0, folder)
        # Under its own name, a process that multiprocessing spawns can import it too.
        name = stem if "." not in stem and stem not in sys.modules else "__job__"
        spec = importlib.util.spec_from_file_location(name, self._path)
        assert spec and spec.loader, "a file that ends in .py can be loaded"
        module = importlib.util.module_from_spec(spec)
        sys.modules[name] = module
        spec.loader.exec_module(module)
        return module

    def needs_working_folder(self) -> bool:
        """A package that was imported from there could not load its other parts once the folder is gone."""
        return bool(self._loaded_from(os.getcwd()))

    def _loaded_from(self, folder: str) -> list[str]:
        # Through the dict, since asking some modules for any attribute makes them import others.
        files = {name: getattr(module, "__dict__", {}).get("__file__") for name, module in list(sys.modules.items())}
        return [name for name, file in files.items() if str(file).startswith(folder + os.sep)]


def names_in(module: ModuleType, step: str) -> list[str] | None:
    """A step's functions, and the others that it defines, which were perhaps meant as such."""
    holder = holder_in(module, step)
    if holder is None:
        return None
    others = [
        name
        for name, member in inspect.getmembers(type(holder) if step else module, inspect.isfunction)
        if member.__module__ == module.__name__ and not name.startswith("_") and name not in NAMES
    ]
    return [*functions_in(holder), *others]
