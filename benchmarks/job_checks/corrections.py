"""How many corrections of the meaning `compare` counts."""

import argparse

from benchmarks.data import add_data_option, read_set
from qetriage.consistency.meaning import Versions
from qetriage.learning.compare.corrections import meaning_corrected
from qetriage.pipeline.factory import ModelChoice, load_model
from qetriage.text import languages


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_data_option(parser)
    parser.add_argument("--model", default="labse")
    arguments = parser.parse_args()
    # The other rows were tuned on.
    rows = read_set(arguments.data, "meaning-pairs")[1::2]
    edits = [
        Versions(
            row["target"], row["correct_target"], languages.parse_pair(row["pair"]).target, row["source"]
        )
        for row in rows
    ]
    model = load_model(ModelChoice(arguments.model, None, None, True, None))
    for name, estimator in ((arguments.model, model), ("no model", None)):
        print(f"{name}: {sum(meaning_corrected(edits, estimator))} of {len(edits)} corrections counted")


if __name__ == "__main__":
    main()
