"""The `tps` program. Only the module of the command that is run gets imported."""

import argparse
import gc
import signal
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn, TextIO

from tps_galaxy.cli.console import fail, logging_to, printing_to
from tps_galaxy.errors import InputError
from tps_galaxy.version import __version__

# The module of "aims select" is cli/aims/select.py. Each has `add_options(options)` and `run(args)`.
COMMANDS = {
    "demo": "run the whole pipeline on simulated data",
    "date": "date samples from their genomes",
    "chronology": "date everyone in a table from their site, relatives and genome",
    "relatives": "find copies of a person, and close kin",
    "prepare": "convert, merge, check and filter genotypes and sample tables",
    "ancestry": "fit an admixture model",
    "components": "build temporal components",
    "project": "estimate each sample's share of each component",
    "calibrate": "build a dating panel from dated genomes",
    "evaluate": "measure dating accuracy on held-out sites",
    "tims": "find time informative markers",
    "aims select": "choose ancestry informative markers",
    "aims classify": "assign samples to populations",
    "aims evaluate": "compare marker sets",
    "panel info": "describe a panel",
    "panel upgrade": "store an earlier release's panel in today's format",
    "panel fetch": "download the AADR, or the TPS paper's data, and build a panel",
}
_GROUPS = {
    "aims": "select, compare and use ancestry informative markers",
    "panel": "describe or fetch a panel",
}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: error: {message} (see '{self.prog} --help')\n")


def build_parser(argv: Sequence[str]) -> argparse.ArgumentParser:
    """The parser, with the options of the command that `argv` starts with."""
    parser = _Parser(prog="tps", description="Date ancient human genomes from their DNA.")
    parser.add_argument("--version", action="version", version=f"tps {__version__}")
    choices = {"": parser.add_subparsers(required=True, metavar="COMMAND")}
    for command, summary in COMMANDS.items():
        group, _, name = command.rpartition(" ")
        if group not in choices:
            group_parser = choices[""].add_parser(group, help=_GROUPS[group])
            choices[group] = group_parser.add_subparsers(required=True, metavar="COMMAND")
        subparser = choices[group].add_parser(name, help=summary, allow_abbrev=False)
        words = command.split()
        if list(argv[: len(words)]) == words:
            module = import_module(f"tps_galaxy.cli.{'.'.join(words)}")
            subparser.description = module.__doc__
            module.add_options(import_module("tps_galaxy.cli.shared").Options(subparser))
            subparser.set_defaults(run=module.run, parser=subparser)
    return parser


def main(argv: Sequence[str] | None = None, notes: TextIO | None = None) -> int:
    """Run a command. Given a stream for its `notes`, it prints its result alone, and shows no progress."""
    for stop in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(stop) is not signal.SIG_IGN:  # As under nohup.
            signal.signal(stop, _unwind)
    try:
        with printing_to(sys.stdout):
            _run(_parse_own_arguments() if argv is None else build_parser(argv).parse_args(argv), notes)
    except InputError as error:
        return fail(str(error))
    except OSError as error:
        return fail(f"{error.filename}: {error.strerror}" if error.filename else str(error))
    except MemoryError:
        return fail("out of memory: give the job more, or use fewer SNPs with --markers")
    except KeyboardInterrupt as stopped:
        return fail("stopped before the end; nothing was written", 128 + (*stopped.args, signal.SIGINT)[0])
    return 0


def _parse_own_arguments() -> argparse.Namespace:
    """What the command imports stays until the process ends, so the garbage collector need not visit it."""
    gc.disable()
    args = build_parser(sys.argv[1:]).parse_args()
    gc.freeze()
    gc.enable()
    return args


def _unwind(number: int, _: object) -> NoReturn:
    """A scheduler's kill or a closed terminal acts as Ctrl-C does, so that partial files are removed."""
    raise KeyboardInterrupt(number)


def _run(parsed: argparse.Namespace, notes: TextIO | None) -> None:
    from tps_galaxy.cli.arguments import Arguments
    from tps_galaxy.cli.options import OutputPath
    from tps_galaxy.io.output import Outputs, all_or_nothing, is_standard_output
    from tps_galaxy.work import show_progress, using_threads

    bytes(31 << 20)  # Freeing one large block makes glibc keep smaller ones for reuse: fewer page faults.
    args = Arguments(**vars(parsed))
    inputs, outputs = args.input_files(), args.paths(OutputPath)
    trial = Outputs(inputs)
    for path in outputs:  # Refuse now what would be refused after the work.
        trial.stage(path)
    with (
        printing_to(sys.stderr if any(map(is_standard_output, outputs)) else sys.stdout),
        logging_to(notes or sys.stdout),
        show_progress(notes is None),
        using_threads(getattr(args, "threads", None)),
        all_or_nothing(inputs),
    ):
        args.run(args)
