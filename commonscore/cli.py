"""The `commonscore` command. It imports only what the chosen command needs, so that it starts quickly."""

import argparse
import os
import sys
from importlib import import_module

from analysis.errors import InputError
from analysis.version import __version__

SERVER_COMMANDS = {
    "serve": "start the web server and a worker, and say how to sign in",
    "worker": "start one more worker",
    "study": "create a study from prompt files",
    "link": "print a sign-in link for a locked-out or new owner",
    "health": "say whether the database, the broker and a worker are up",
    "backup": "write everything to one archive",
    "restore": "load an archive into an empty store",
}
FILE_COMMANDS = {
    "analyze": "write an agreement report from ratings files",
    "replicate": "rebuild the paper's tables from the authors' files",
    "reproduce": "check that a released data set gives its figures again",
    "compare": "test whether agreement differs between two studies",
    "plan": "estimate the annotators, prompts and hours that a study needs",
    "classify": "train on consensus labels and tag a benchmark",
    "reasoners": "compare models' answers category by category",
}

EXAMPLES = {
    "Start a site, then create a study in the browser": "serve",
    "Create the CycIC3 study for three annotators": "study create cycic3 --cycic3 --annotators A,B,C",
    "Report on a file of scores from 1 to 5": "analyze scores.csv --scale 1-5 --out report",
    "See how large a study has to be": "plan --alpha 0.6 --width 0.1 --out plan",
    "Keep a copy of everything": "backup all.zip",
}


def overview() -> str:
    lines = ["usage: commonscore COMMAND [--help] [OPTIONS]"]
    for title, commands in (("Run studies", SERVER_COMMANDS), ("Work on files", FILE_COMMANDS)):
        lines += ["", f"{title}:", *(f"  {name:<11}{purpose}" for name, purpose in commands.items())]
    lines += ["", "Examples:"]
    for purpose, arguments in EXAMPLES.items():
        lines += [f"  {purpose}:", f"    commonscore {arguments}"]
    return "\n".join([*lines, "", "Django's own commands, such as `check --deploy`, work too."])


def run_file_command(name: str, arguments: list[str]) -> None:
    from analysis.commands.arguments import as_command
    from analysis.reading.question import Question

    command = import_module(f"analysis.commands.{name}")
    parser = argparse.ArgumentParser(prog=f"commonscore {name}", description=FILE_COMMANDS[name])
    command.add_arguments(parser)
    try:
        command.run(parser.parse_args(arguments))
    except Question as question:
        raise InputError(as_command(question, ["commonscore", name, *arguments])) from question


def main() -> None:
    # The matrices are small. On a busy machine, threads that wait for each other make a job ten times slower.
    os.environ.setdefault("OMP_NUM_THREADS", "1")
    name, *arguments = sys.argv[1:] or ["--help"]
    try:
        if name in ("-h", "--help"):
            print(overview())
        elif name == "--version":
            print(__version__)
        elif name in FILE_COMMANDS:
            run_file_command(name, arguments)
        else:
            import_module("commonscore.django_commands").run()
    except InputError as error:
        print(f"commonscore {name}: {error}", file=sys.stderr)
        sys.exit(2)
    except KeyboardInterrupt:
        sys.exit(130)
