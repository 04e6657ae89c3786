"""Installs `module.requirements`, once for all who share a folder."""

import fcntl
import hashlib
import importlib.util
import os
import shutil
import site
import subprocess
import sys
import sysconfig
import time
from collections import deque
from collections.abc import Callable

from .._functions import InvalidModuleError
from .channel import BEAT_SECONDS
from .failures import InstallError

_SHOWN_LINES = 8


def provide(lines: list[str], shelf: str, beat: Callable[[], None]) -> None:
    """Makes the packages importable, in this process and in any Python that it starts."""
    folder = os.path.join(shelf, _digest_of(lines), "site-packages")
    if not os.path.isdir(folder):
        _install_once(lines, folder, beat)
    sys.path.insert(0, folder)
    site.addsitedir(folder)
    for name, path in (("PYTHONPATH", folder), ("PATH", os.path.join(folder, "bin"))):
        os.environ[name] = os.pathsep.join(filter(None, (path, os.environ.get(name))))


def _digest_of(lines: list[str]) -> str:
    pip_settings = sorted(item for item in os.environ.items() if item[0].startswith("PIP_"))
    facts = (lines, sys.implementation.cache_tag, sysconfig.get_platform(), pip_settings)
    return hashlib.sha256(repr(facts).encode()).hexdigest()[:24]


def _install_once(lines: list[str], folder: str, beat: Callable[[], None]) -> None:
    home = os.path.dirname(folder)
    os.makedirs(home, mode=0o700, exist_ok=True)
    with open(os.path.join(home, "lock"), "w") as lock:
        while not _try_lock(lock.fileno()):
            beat()
            time.sleep(BEAT_SECONDS / 4)
        if os.path.isdir(folder):
            return
        # An install that is killed leaves nothing that looks whole.
        draft = os.path.join(home, "draft")
        shutil.rmtree(draft, ignore_errors=True)
        os.mkdir(draft)
        _run_pip(lines, draft, beat)
        os.rename(draft, folder)


def _try_lock(fd: int) -> bool:
    try:
        fcntl.flock(fd, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True


def _run_pip(lines: list[str], target: str, beat: Callable[[], None]) -> None:
    if importlib.util.find_spec("pip") is None:
        advice = "Install pip, or choose an image that has it, or one that has the packages."
        raise InvalidModuleError(f"module.requirements needs pip, which {sys.executable} lacks. {advice}")
    # In the working folder, so that a relative path means a side file.
    listing = ".mapreduce-requirements.txt"
    with open(listing, "w", encoding="utf-8") as file:
        file.write("\n".join(lines))
    options = ["--no-input", "--no-cache-dir", "--disable-pip-version-check", "--target", target]
    command = [sys.executable, "-m", "pip", "install", *options, "--requirement", listing]
    print("Installing module.requirements", file=sys.stderr)
    said: deque[str] = deque(maxlen=_SHOWN_LINES)
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, errors="replace") as pip:
        for line in pip.stdout or ():
            said.append(f"    {line.rstrip()[:300]}\n")
            beat()
    os.unlink(listing)
    if pip.returncode != 0:
        advice = "Correct the lines, or name an index that the workers can reach with PIP_INDEX_URL in env."
        raise InstallError(f"pip could not install module.requirements. It ended with:\n{''.join(said)}{advice}")
