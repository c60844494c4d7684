"""A local Galaxy with the suite. `make galaxy` installs what this needs."""

import argparse
import sys
from pathlib import Path

from local_galaxy import services
from local_galaxy.demo import install_demo
from local_galaxy.folders import BUILD
from local_galaxy.server import connect, start_galaxy
from local_galaxy.stage import conda_requirements, stage_suite

FOLDER = BUILD / "local"


def start(args: argparse.Namespace) -> None:
    """Start Galaxy with the tools as they are now and the demo panel. Histories are kept between starts."""
    services.stop(FOLDER)
    print("Starting Galaxy, which takes about a minute.", flush=True)
    try:
        galaxy = start_galaxy(FOLDER, suite=stage_suite(FOLDER / "suite"), port=args.port, detach=True)
        if not any(row[0] == "demo" for row in galaxy.api.tool_data.show_data_table("tps_panels")["fields"]):
            install_demo(galaxy, FOLDER / "demo")
    except BaseException:
        services.stop(FOLDER)
        raise
    print(f"Galaxy is at {galaxy.url}, and files to try are in {FOLDER / 'demo'}.")
    print("It has no login: anyone on this machine is its administrator. 'make galaxy-stop' ends it.")


def stop(args: argparse.Namespace) -> None:
    """Stop Galaxy."""
    services.stop(FOLDER)


def run(args: argparse.Namespace) -> None:
    """Run one tool in the running Galaxy, and print each run's seconds from Run to the result."""
    if not services.running(FOLDER):
        raise services.ServiceError("Galaxy is not running: start it with 'make galaxy'")
    history = connect(FOLDER).new_history(f"Timing {args.tool}")
    inputs = {}
    for name, _, value in (setting.partition("=") for setting in args.inputs):
        datatype = "pbed" if value.endswith(".bed") else "auto"
        inputs[name] = history.upload(Path(value[1:]), datatype=datatype) if value.startswith("@") else value
    for variant in [dict([setting.split("=", 1)]) for setting in args.each] or [{}]:
        job = history.run(args.tool, inputs | variant)
        if not job.ok:
            raise services.ServiceError(f"{args.tool} failed: {job.stderr}")
        print(f"{job.seconds:.2f}")


def stage(args: argparse.Namespace) -> None:
    """Write the tree to upload to a Tool Shed, and print its path."""
    print(stage_suite(BUILD / "suite"))


def requirements(args: argparse.Namespace) -> None:
    """Print the conda packages that every tool requires."""
    print(*conda_requirements())


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m local_galaxy", description=__doc__)
    choices = parser.add_subparsers(required=True)
    commands = {}
    for command in (start, stop, run, stage, requirements):
        commands[command] = choices.add_parser(command.__name__, help=command.__doc__)
        commands[command].set_defaults(command=command)
    commands[start].add_argument("--port", type=int, default=8080, help="0 for any free port")
    commands[run].add_argument("tool", help="a tool's ID, such as tps_date")
    commands[run].add_argument("inputs", nargs="*", help="NAME=VALUE, or NAME=@FILE; a .bed becomes a pbed")
    commands[run].add_argument("--each", nargs="+", default=[], help="run once with each NAME=VALUE")
    args = parser.parse_args()
    try:
        args.command(args)
    except services.ServiceError as error:
        sys.exit(f"local_galaxy: error: {error}")


main()
