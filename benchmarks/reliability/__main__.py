"""python -m benchmarks.reliability --data DIR [--model NAME] [--predictions DIR] [--write]"""

import argparse
from functools import cache, partial
from pathlib import Path

from benchmarks.data import add_data_option
from benchmarks.reliability import figures
from benchmarks.reliability.jobs import read_jobs
from benchmarks.reliability.profiles import fit_profile
from qetriage.estimator import SHIPPED, load_estimator
from qetriage.reliability.profile import FILE_NAME
from qetriage.system.writing import OPEN_MODE, write_files


def main() -> None:
    parser = argparse.ArgumentParser(description="Fit a model's intervals, and measure how often they hold.")
    add_data_option(parser)
    parser.add_argument("--model", default=SHIPPED[0])
    parser.add_argument(
        "--predictions",
        type=Path,
        help="a folder with wmt24.tsv and mlqe-pe.tsv, to save scoring them: the model's score, risk, "
        "worthless_risk and novelty beside each source and target",
    )
    parser.add_argument("--write", action="store_true", help=f"store the fit in the model's {FILE_NAME}")
    arguments = parser.parse_args()

    estimator = load_estimator(arguments.model)
    jobs = read_jobs(arguments.data, arguments.model, arguments.predictions)
    without = cache(partial(fit_profile, jobs, estimator))
    profile = without("")
    if arguments.write:
        data = profile.model_dump_json(indent=1).encode() + b"\n"
        write_files({estimator.folder / FILE_NAME: data}, OPEN_MODE)
    print(f"{estimator.name} {estimator.identity}\nbad: {profile.bad}\nnot good: {profile.not_good}")
    figures.print_coverage(jobs, without)
    figures.print_flags(jobs)
    figures.print_recall(jobs, profile)
    figures.print_audits(jobs)


if __name__ == "__main__":
    main()
