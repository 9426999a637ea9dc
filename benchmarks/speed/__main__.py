"""How fast qetriage is, beside the alternatives, on the news sentences of ntrex."""

import argparse
from random import Random

from benchmarks.data import add_data_option, grouped, read_set, translations
from benchmarks.speed import jobs, models

PARTS = ("models", "stages", "jobs")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.speed", description=__doc__)
    add_data_option(parser)
    parser.add_argument("--pairs", type=int, default=120, help="to compare the models on")
    parser.add_argument("--segments", type=int, nargs="+", default=[500, 5000], help="sizes of whole jobs")
    parser.add_argument("--only", choices=PARTS, nargs="+", default=PARTS)
    options = parser.parse_args()
    rows, random = read_set(options.data, "ntrex"), Random(0)
    # One language for each source, since a repeated source would be encoded only once.
    distinct = [random.choice(versions) for versions in grouped(rows, "source").values()]
    sample = translations(random.sample(distinct, options.pairs))
    if "models" in options.only:
        models.compare(sample)
    if "stages" in options.only:
        models.break_down(sample)
    if "jobs" in options.only:
        jobs.measure(random.sample(rows, len(rows)), options.segments)


if __name__ == "__main__":
    main()
