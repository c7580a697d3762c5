"""Installs the Python and Node packages as their users do, once for all tests."""

import importlib
import os
import shutil
import sys
import tempfile
from functools import cache
from pathlib import Path

import pytest
from harness import ROOT, SANITIZED, commit, run

PIP = [sys.executable, "-m", "pip"]
UNOPTIMISED = "Debug"  # compiles in half the time

unsanitized = pytest.mark.skipif(SANITIZED, reason="pip and npm build the packages by themselves")


def copy_checkout(clone):
    for part in ("formats", "runtime", "scripts"):
        shutil.copytree(ROOT / part, clone / part)
    for part in ("CMakeLists.txt", "LICENSE"):
        shutil.copy(ROOT / part, clone)
    return clone


@cache
def install_for_python(base):
    folder = Path(tempfile.mkdtemp(prefix="python", dir=base))
    clone = copy_checkout(folder / "clone")
    commit(clone)
    url = f"git+{clone.as_uri()}#subdirectory=runtime/python"
    flags = ["--no-index", "--no-build-isolation", f"-Ccmake.build-type={UNOPTIMISED}"]
    run(*PIP, "wheel", *flags, url, "-w", folder)
    run(sys.executable, "-m", "venv", "--without-pip", folder / "venv")
    python = folder / "venv" / "bin" / "python"
    run(*PIP, "--python", python, "install", "--no-index", *folder.glob("skillrt-*.whl"))
    return python


@cache
def install_for_node(base):
    folder = Path(tempfile.mkdtemp(prefix="node", dir=base))
    clone = copy_checkout(folder / "clone")
    environment = os.environ | {"CMAKE_BUILD_TYPE": UNOPTIMISED, "npm_config_cache": str(folder)}
    npm = ["npm", "--offline", "--no-audit", "--no-fund", "--no-update-notifier"]
    run(*npm, "pack", "--pack-destination", folder, cwd=clone / "runtime/node", env=environment)
    shutil.rmtree(clone)
    project = folder / "project"
    project.mkdir()
    (project / "package.json").write_text("{}")
    run(*npm, "install", *folder.glob("skillrt-*.tgz"), cwd=project, env=environment)
    return project


@pytest.fixture(scope="module")
def python(tmp_path_factory):
    """A clean environment with the wheel. pip builds that from a git URL, so both are tried."""
    return install_for_python(tmp_path_factory.getbasetemp())


@pytest.fixture(scope="module")
def skillrt(tmp_path_factory):
    environment = install_for_python(tmp_path_factory.getbasetemp()).parents[1]
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(next(environment.glob("lib/*/site-packages")))
        yield importlib.import_module("skillrt")


@pytest.fixture
def node_project(tmp_path_factory, tmp_path):
    """A folder in which `skillrt` is installed, from npm's archive and with no network."""
    (tmp_path / "node_modules").symlink_to(
        install_for_node(tmp_path_factory.getbasetemp()) / "node_modules"
    )
    return tmp_path
