"""Check a panel file, and say what it covers and how accurate it is."""

import json

from tps_galaxy.cli.arguments import Arguments
from tps_galaxy.cli.shared import Options
from tps_galaxy.panel.file import read_panel
from tps_galaxy.panel.manifest import describe_panel


def add_options(options: Options) -> None:
    given = options.one_of()
    given.input("file", "PANEL.npz", None, "the panel", nargs="?")
    given.input("--panel", "PANEL.npz", None, "the same, named as for 'tps date'")
    options.add("--json", "print the whole manifest as JSON", action="store_true")


def run(args: Arguments) -> None:
    panel = read_panel(args.file or args.panel)
    print(json.dumps(panel.manifest, indent=1) if args.json else describe_panel(panel))
