"""Builds build/qetriage-omegat.jar. It needs a JDK and an installed OmegaT, and downloads nothing."""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Sequence
from pathlib import Path

HERE = Path(__file__).parent
JAR = HERE / "build" / "qetriage-omegat.jar"
DEBIAN_OMEGAT = Path("/usr/share/omegat/OmegaT.jar")
DEBIAN_JUNIT = [Path("/usr/share/java/junit4.jar"), Path("/usr/share/java/hamcrest.jar")]


def compile_java(sources: Path, libraries: Sequence[Path], classes: Path) -> None:
    # OmegaT 5.8 still runs on Java 8.
    options = ["--release", "8", "-encoding", "UTF-8", "-proc:none", "-Xlint:all,-options,-path"]
    files = sorted(sources.rglob("*.java"))
    subprocess.run(["javac", *options, "-cp", _path(libraries), "-d", classes, *files], check=True)


def build_plugin(sources: Path, omegat: Path, jar: Path) -> None:
    jar.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as classes:
        compile_java(sources, [omegat], Path(classes))
        with zipfile.ZipFile(jar, "w", zipfile.ZIP_DEFLATED) as archive:
            archive.write(sources / "MANIFEST.MF", "META-INF/MANIFEST.MF")
            for file in sorted(Path(classes).rglob("*.class")):
                archive.write(file, file.relative_to(classes))


def run_unit_tests(libraries: Sequence[Path]) -> None:
    tests = HERE / "test"
    names = [f"qetriage.omegat.{file.stem}" for file in sorted(tests.rglob("*Test.java"))]
    with tempfile.TemporaryDirectory() as classes:
        compile_java(tests, libraries, Path(classes))
        java = ["java", "-Djava.awt.headless=true", "-cp", _path([Path(classes), tests, *libraries])]
        subprocess.run([*java, "org.junit.runner.JUnitCore", *names], check=True)


def _path(entries: Sequence[Path]) -> str:
    return os.pathsep.join(map(str, entries))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--omegat", type=Path, default=DEBIAN_OMEGAT, help="the path of OmegaT.jar")
    parser.add_argument("--test", action="store_true", help="run the unit tests too")
    parser.add_argument("--junit", type=Path, nargs="+", default=DEBIAN_JUNIT, help="JUnit 4 and Hamcrest")
    options = parser.parse_args()
    if not shutil.which("javac"):
        sys.exit("javac is not on the PATH; install a JDK, version 11 or later")
    if not options.omegat.is_file():
        sys.exit(f"{options.omegat} is not there; name the OmegaT.jar in OmegaT's folder with --omegat")
    try:
        build_plugin(HERE / "src", options.omegat, JAR)
        if options.test:
            run_unit_tests([JAR, options.omegat, *options.junit])
    except subprocess.CalledProcessError as error:
        sys.exit(f"{error.cmd[0]} failed; see above")
    print(JAR)


if __name__ == "__main__":
    main()
