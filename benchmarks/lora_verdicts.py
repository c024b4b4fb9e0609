"""Saves an adapter's verdicts on the sealed runs, so that the scorecard can be made again without hours of torch."""

import argparse
from pathlib import Path

import claw_analytics as ca

COLUMNS = ("is_anomaly", "anomaly_score", "anomaly_type", "onset_message")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("--runs", "--labels", "--adapter", "--out"):
        parser.add_argument(name, type=Path, required=True)
    options = parser.parse_args()
    evaluation = ca.evaluate(options.runs, labels=options.labels, split="sealed", detector=options.adapter)
    evaluation.runs.select("trajectory_id", *COLUMNS).sort("trajectory_id").write_csv(options.out)


if __name__ == "__main__":
    main()
