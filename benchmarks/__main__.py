"""`python -m benchmarks [--quick] [NAME...]` runs the benchmarks and prints Markdown tables."""

import argparse
import importlib
import pkgutil

import benchmarks

MET = {True: "met", False: "missed", None: ""}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "names",
        nargs="*",
        help="modules of this folder; all of them by default, which takes over half an hour",
    )
    parser.add_argument("--quick", action="store_true", help="small inputs only")
    arguments = parser.parse_args()
    for name in arguments.names or [module.name for module in pkgutil.iter_modules(benchmarks.__path__)]:
        run = (
            None
            if name == "__main__"
            else getattr(importlib.import_module(f"benchmarks.{name}"), "run", None)
        )
        if run is None:
            continue
        print(f"\n## {name}\n\n| work | through | input | postedit | peer or baseline | peak MB | goal |")
        print("| --- " * 7 + "|")
        for result in run(arguments.quick):
            peak = f"{result.peak_mb:.0f}" if result.peak_mb else ""
            goal = ": ".join(filter(None, (result.goal, MET[result.met])))
            cells = (result.feature, result.interface, result.size, result.ours, result.peer, peak, goal)
            print("| " + " | ".join(cells) + " |", flush=True)


if __name__ == "__main__":
    main()
