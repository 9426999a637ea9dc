import argparse
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

from benchmarks.data import add_data_option
from models.recipe.encoders import MANIFESTS
from models.recipe.meaning import steps as meaning
from models.recipe.steps import Recipe, train_member
from qetriage.system.cpu import allowed_cores

MODELS = (*MANIFESTS, "meaning")


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="python -m models.recipe", description="Rebuild the shipped models."
    )
    add_data_option(parser)
    parser.add_argument("--work", type=Path, required=True, help="a folder with room for 30 GB")
    parser.add_argument("--model", choices=MODELS, action="append", help="default: all")
    parser.add_argument("--out", type=Path, default=Path(__file__).parents[1], help="default: models/")
    options = parser.parse_args()
    for name in options.model or MODELS:
        if name == "meaning":
            meaning.build(options.data, options.work / name, options.out / "labse", options.out / name)
            continue
        recipe = Recipe(name, options.data, options.work / name)
        recipe.encode()
        with ProcessPoolExecutor(allowed_cores(), get_context("spawn")) as pool:
            seeds = range(recipe.size.members)
            for job in [pool.submit(train_member, name, recipe.data, recipe.work, seed) for seed in seeds]:
                job.result()
        recipe.finish(options.out / name)


if __name__ == "__main__":
    main()
