"""Store a panel of an earlier release in today's format, so that it opens without being refitted."""

from tps_galaxy.cli.arguments import Arguments
from tps_galaxy.cli.shared import Options
from tps_galaxy.panel.file import read_panel, write_panel
from tps_galaxy.panel.manifest import describe_panel


def add_options(options: Options) -> None:
    options.input("--panel", "OLD.npz", None, "the stored panel", required=True)
    options.output("--out", "PANEL.npz", "the same panel in today's format")


def run(args: Arguments) -> None:
    panel = read_panel(args.panel)
    write_panel(panel, args.out)
    print(describe_panel(panel))
