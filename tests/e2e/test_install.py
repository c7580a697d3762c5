"""skillc away from its checkout: installed, packaged, and fetched by another CMake project."""

import os
import re
import shutil

import pytest
from harness import BIN, BUILD, POSTGRES, ROOT, SANITIZED, run, skillq, write_tree
from projects import LIBRARY, Project, documented, follow_every_change, publish_checkout

pytestmark = pytest.mark.skipif(SANITIZED, reason="nobody installs a sanitized build")

TASK = "add a column to a large table"
HOST = """\
cmake_minimum_required(VERSION 3.16)
project(host C)
{get_skillc}
skillc_add_artifact(skills SOURCE skills PROFILE spec)
foreach(library skillrt skillrt_static)
  add_executable(with_${{library}} brief.c)
  target_link_libraries(with_${{library}} PRIVATE skillc::${{library}})
endforeach()
"""


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    """Installed in one place and moved to another."""
    folder = tmp_path_factory.mktemp("install")
    run("cmake", "--install", BUILD, "--prefix", folder / "first", "--strip")
    return (folder / "first").rename(folder / "moved")


@pytest.fixture(scope="module")
def packages(tmp_path_factory):
    folder = tmp_path_factory.mktemp("packages")
    run("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", folder)
    return folder


@pytest.fixture(scope="module")
def brief(postgres):
    return skillq("bundle", postgres, TASK, "--budget", "2000").stdout


def library_folder(prefix):
    return next(prefix.rglob("libskillrt.so.1")).parent


def write_example(folder):
    return write_tree(folder, {"brief.c": documented("c-api.md", "c", "int main")})


def compile_and_query(prefix, folder):
    """Does what docs/c-api.md says, with nothing but what lies under the prefix."""
    libraries = library_folder(prefix)
    environment = os.environ | {
        "PATH": f"{prefix}/bin:{os.environ['PATH']}",
        "PKG_CONFIG_PATH": f"{libraries}/pkgconfig",
        "LD_LIBRARY_PATH": str(libraries),
    }
    shutil.copytree(POSTGRES, write_example(folder) / "corpora/postgres")
    commands = documented("c-api.md", "sh", "pkg-config")
    return run("sh", "-ec", commands, cwd=folder, env=environment).stdout


def test_an_installed_tree_compiles_and_queries(prefix, brief, tmp_path):
    assert compile_and_query(prefix, tmp_path) == brief
    assert "[libskillrt.so.1]" in run("readelf", "-d", tmp_path / "brief").stdout
    for path in [*prefix.rglob("*.cmake"), *prefix.rglob("*.pc")]:
        assert str(ROOT) not in path.read_text() and str(BUILD) not in path.read_text()


@pytest.mark.parametrize("mode", ["-Wl,--as-needed", "-Wl,--no-as-needed", "-static"])
def test_pkg_config_static_links_the_archive(prefix, postgres, brief, tmp_path, mode):
    environment = os.environ | {"PKG_CONFIG_PATH": f"{library_folder(prefix)}/pkgconfig"}
    flags = run("pkg-config", "--static", "--cflags", "--libs", "skillrt", env=environment).stdout
    run("cc", mode, "brief.c", "-o", "brief", *flags.split(), cwd=write_example(tmp_path))
    assert "libskillrt" not in run("readelf", "-d", tmp_path / "brief").stdout
    assert run(tmp_path / "brief", postgres, TASK).stdout == brief


@pytest.mark.parametrize(("name", "table"), [("libskillrt.so", "-D"), ("libskillrt.a", "-g")])
def test_a_library_exports_its_header_and_nothing_else(prefix, name, table):
    listing = run("nm", table, "--defined-only", library_folder(prefix) / name).stdout
    exported = {line.split()[2] for line in listing.splitlines() if len(line.split()) == 3}
    header = run("cc", "-E", "-P", prefix / "include/skillrt.h").stdout
    assert exported == set(re.findall(r"\b(skillrt_\w+)\(", header))


def test_the_shared_library_is_small(prefix):
    assert (library_folder(prefix) / "libskillrt.so").stat().st_size < 250_000


def test_skillq_loads_only_the_c_library():
    needed = re.findall(r"NEEDED.*\[(\w+)", run("readelf", "-d", BIN / "skillq").stdout)
    assert "libc" in needed and set(needed) <= {"libc", "libm", "libpthread"}


def test_skillq_is_position_independent_and_hardened():
    report = run(
        "readelf", "--wide", "--dynamic", "--segments", "--dyn-syms", BIN / "skillq"
    ).stdout
    assert re.search(r"FLAGS_1.* NOW PIE", report) and "GNU_RELRO" in report
    assert re.search(r"GNU_STACK.* RW ", report)
    # The archives that skillq links may bring these checks too, so ask a file that has only ours.
    symbols = run("nm", "--undefined-only", BUILD / "lib/libskillrt.a").stdout
    assert "__stack_chk_fail" in symbols and "__vsnprintf_chk" in symbols


def test_the_deb_compiles_and_queries(packages, brief, tmp_path):
    (deb,) = packages.glob("*.deb")
    run("dpkg-deb", "--raw-extract", deb, tmp_path / "root")
    assert compile_and_query(tmp_path / "root/usr", tmp_path / "work") == brief
    assert (tmp_path / "root/usr/share/zsh/vendor-completions/_skillc").is_file()
    assert "ldconfig" in (tmp_path / "root/DEBIAN/postinst").read_text()


def test_the_deb_depends_on_every_library_that_it_loads(packages, prefix):
    depends = run("dpkg-deb", "--field", next(packages.glob("*.deb")), "Depends").stdout
    names = [each.split()[0] for each in depends.split(",")]
    provided = run("dpkg-query", "--listfiles", *names).stdout
    binaries = [*(prefix / "bin").iterdir(), library_folder(prefix) / "libskillrt.so"]
    needed = re.findall(r"NEEDED.*\[(.+)\]", run("readelf", "-d", *binaries).stdout)
    assert needed and all(f"/{library}\n" in provided for library in needed)


def test_the_tarball_holds_the_installed_tree(packages, prefix, tmp_path):
    run("tar", "-xf", next(packages.glob("*.tar.gz")), "--strip-components=1", "-C", tmp_path)
    unpacked = {path.relative_to(tmp_path) for path in tmp_path.rglob("*")}
    assert unpacked == {path.relative_to(prefix) for path in prefix.rglob("*")}
    assert run(tmp_path / "bin/skillc", "--version").stdout.startswith("skillc ")


def host_project(folder, get_skillc, *options):
    write_tree(write_example(folder), {"CMakeLists.txt": HOST.format(get_skillc=get_skillc)})
    write_tree(folder / "skills", LIBRARY)
    run("cmake", "-S", folder, "-B", folder / "build", *options)
    command = ["cmake", "--build", folder / "build"]
    return Project(command, folder / "skills", folder / "build/skills.skb")


def assert_both_libraries_answer(project):
    for program in "with_skillrt", "with_skillrt_static":
        answer = run(project.artifact.with_name(program), project.artifact, "beta").stdout
        assert "beta" in answer and "Follow the steps." in answer


@pytest.mark.parametrize("generator", ["Ninja", "Unix Makefiles"])
def test_a_cmake_project_rebuilds_once_for_every_change(prefix, tmp_path, generator):
    options = "-G", generator, f"-DCMAKE_PREFIX_PATH={prefix}"
    project = host_project(tmp_path / "a host", "find_package(skillc 0.1 REQUIRED)", *options)
    follow_every_change(project)
    assert_both_libraries_answer(project)


@pytest.mark.parametrize("generator", ["Ninja", "Unix Makefiles"])
def test_a_cmake_project_may_be_built_inside_its_tree(prefix, tmp_path, generator):
    lists = "cmake_minimum_required(VERSION 3.21)\nproject(host NONE)\nfind_package(skillc)\n"
    lists += "skillc_add_artifact(skills SOURCE . OUTPUT share/all.skb SKIP_INVALID OPTIONS -j 1)"
    write_tree(tmp_path, LIBRARY | {"CMakeLists.txt": lists, "broken/SKILL.md": "---\n[\n---\n"})
    folder = tmp_path / "build"
    package = next(prefix.rglob("skillc-config.cmake")).parent
    run("cmake", "-S", tmp_path, "-B", folder, "-G", generator, f"-Dskillc_DIR={package}")
    project = Project(["cmake", "--build", folder], tmp_path, folder / "share/all.skb")
    project.rebuilds_once()
    project.remove("alpha")
    project.rebuilds_once()
    assert project.skills() == ["beta"]


def test_fetch_content_builds_it_from_a_git_url(tmp_path):
    fetch = documented("installing.md", "cmake", "FetchContent")
    fetch = fetch.replace("URL_OF_SKILLC", publish_checkout(tmp_path / "skillc").as_uri())
    project = host_project(tmp_path / "host", fetch.replace("TAG_OR_COMMIT", "v1"), "-G", "Ninja")
    project.rebuilds_once()
    assert_both_libraries_answer(project)
    run("cmake", "--install", tmp_path / "host/build", "--prefix", tmp_path / "installed")
    assert not (tmp_path / "installed").exists()


def test_the_runtime_is_built_without_the_compilers_libraries(postgres, brief, tmp_path):
    folder, prefix = tmp_path / "build", tmp_path / "prefix"
    options = "-DSKILLC_COMPILER=OFF", "-DSKILLC_STATIC_SKILLQ=OFF", "-DCMAKE_BUILD_TYPE=None"
    run("cmake", "-S", ROOT, "-B", folder, "-G", "Ninja", *options)
    sought = re.findall(r"^SKILLC_(\w+)_INCLUDE", (folder / "CMakeCache.txt").read_text(), re.M)
    assert set(sought) == {"zstd", "utf8proc", "xxhash", "jansson", "nettle"}
    run("cmake", "--build", folder)
    run("cmake", "--install", folder, "--prefix", prefix)
    assert os.listdir(prefix / "bin") == ["skillq"]
    assert "libzstd" in run("readelf", "-d", prefix / "bin/skillq").stdout
    assert run(prefix / "bin/skillq", "bundle", postgres, TASK, "--budget", "2000").stdout == brief
