"""The benchmarks and the recipe are seldom run, so a move in the package would break them unseen."""

import ast
import importlib
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
OURS = ("qetriage", "benchmarks", "models", "tests")
SCRIPTS = sorted(
    path.relative_to(ROOT)
    for folder in ("benchmarks", "models/recipe")
    for path in (ROOT / folder).rglob("*.py")
)


@pytest.mark.parametrize("script", SCRIPTS, ids=Path.as_posix)
def test_all_that_a_script_takes_from_the_package_is_there(script):
    """Needs none of the script's own libraries, such as PyTorch."""
    for node in ast.walk(ast.parse((ROOT / script).read_bytes())):
        if isinstance(node, ast.ImportFrom) and node.module.partition(".")[0] == "qetriage":
            exec(ast.unparse(node), {})


@pytest.mark.slow
@pytest.mark.parametrize("script", SCRIPTS, ids=Path.as_posix)
def test_a_script_imports(script):
    try:
        importlib.import_module(".".join(script.with_suffix("").parts))
    except ModuleNotFoundError as error:
        if error.name.partition(".")[0] in OURS:
            raise
        pytest.skip(f"{error.name} is not installed")
