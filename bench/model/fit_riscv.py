"""Sets the cycles of the riscv32 profile from instruction counts.

See scripts/fit-riscv.
"""
import argparse
import json
import os
import re
import statistics
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PROFILE = ROOT / "profiles" / "riscv32.profile"
SWEEPS = 20000


@dataclass
class Sample:
    name: str
    operations: dict[str, int]
    instructions: int

    def price(self, costs: dict[str, float]) -> float:
        return sum(count * costs[kind]
                   for kind, count in self.operations.items() if count)

    def error(self, costs: dict[str, float]) -> float:
        """In percent. Twice too many is 100, and half too few is -100."""
        ratio = self.price(costs) / self.instructions
        return 100 * (ratio - 1 if ratio >= 1 else 1 - 1 / ratio)


def manycl(programs: Path, *arguments: str | Path, **settings: str) -> str:
    environment = {name: value for name, value in os.environ.items()
                   if not name.startswith("MANYCL_")}
    done = subprocess.run(
        [programs / "manycl", *arguments], text=True, capture_output=True,
        env=environment | settings, check=False)
    if done.returncode != 0:
        sys.exit(done.stderr)
    return done.stderr if "MANYCL_LOG" in settings else done.stdout


def measure(programs: Path, workload: Path, scratch: Path) -> Sample:
    """Counts one launch both ways, on one PE."""
    launch: list[str | Path] = [
        "--", programs / "manycl-bench", "--probe", "cold", workload, "0", "0",
        os.devnull, os.devnull]
    device = {"MANYCL_PROFILE": str(PROFILE), "MANYCL_PES": "1"}
    log = manycl(programs, "run", "--driver", "riscv", *launch,
                 MANYCL_LOG="1", **device)
    counted = re.search(r"kernel run took (\d+) instructions", log)
    if not counted:
        sys.exit(f"{workload} gave no count of instructions:\n{log}")
    recording = scratch / "run.json"
    manycl(programs, "record", "-o", recording, *launch, **device)
    report = json.loads(manycl(programs, "report", recording, "--json"))
    return Sample(workload.stem, report["kernels"][0]["operations"],
                  int(counted[1]))


def fit(samples: list[Sample]) -> dict[str, float]:
    """Least squares of the relative errors, by coordinate descent.

    No cost is negative. A kind that no sample has is left out.
    """
    columns = {kind: [sample.operations[kind] / sample.instructions
                      for sample in samples]
               for kind in samples[0].operations}
    costs = {kind: 0.0 for kind, column in columns.items() if any(column)}
    lacking = [1.0] * len(samples)
    for _ in range(SWEEPS):
        for kind, cost in costs.items():
            column = columns[kind]
            step = max(-cost, sum(a * b for a, b in zip(column, lacking)) /
                       sum(a * a for a in column))
            costs[kind] += step
            lacking = [b - a * step for a, b in zip(column, lacking)]
    return {kind: round(cost, 2 if cost < 10 else 0)
            for kind, cost in costs.items()}


def show(title: str, samples: list[Sample], costs: dict[str, float]) -> None:
    print(f"\n{title:20}{'instructions':>14}{'modelled':>14}{'error':>8}")
    for sample in samples:
        print(f"{sample.name:20}{sample.instructions:14}"
              f"{sample.price(costs):14.0f}{sample.error(costs):+7.0f}%")
    sizes = {sample.name: abs(sample.error(costs)) for sample in samples}
    worst = max(sizes, key=sizes.__getitem__)
    print(f"median error {statistics.median(sizes.values()):.0f}%, "
          f"worst {sizes[worst]:.0f}% ({worst})")


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/fit-riscv")
    parser.add_argument("--programs", type=Path, default=ROOT / "build/bin",
                        help="the folder of manycl and manycl-bench")
    parser.add_argument("--write", action="store_true",
                        help=f"puts the costs in profiles/{PROFILE.name}")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        subprocess.run([ROOT / "scripts/reduce-workloads", scratch],
                       check=True)
        fitted, others = (
            [measure(options.programs, workload, scratch)
             for workload in sorted(folder.glob("*.cl"))]
            for folder in (ROOT / "bench/model", scratch))
    costs = fit(fitted)
    text = PROFILE.read_text()
    for kind, cost in costs.items():
        print(f"{kind} = {cost:g}")
        text = re.sub(rf"(?m)^{kind} = \S+", f"{kind} = {cost:g}", text)
    show("in the fit", fitted, costs)
    show("not in the fit", others, costs)
    if options.write:
        PROFILE.write_text(text)


if __name__ == "__main__":
    main()
