import argparse
import sys
from pathlib import Path

from analysis.commands.output import show_progress, write_folder
from analysis.errors import InputError
from analysis.release.data_files import MANIFEST
from analysis.release.results import REPORT_FOLDER, compute_results, differing_tables


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", metavar="DIR", type=Path, help="an unpacked release")
    parser.add_argument("--out", metavar="DIR", type=Path, help="also write the new report to this folder")


def run(options: argparse.Namespace) -> None:
    """Exits with status 1 if a figure differs from the released one."""
    folder: Path = options.folder
    if not (folder / MANIFEST).is_file():
        raise InputError(
            f"{folder} has no {MANIFEST}. Unpack the release, and name the folder that holds it."
        )
    paths = [folder / MANIFEST, *folder.glob("*.csv"), *folder.glob("*/*.csv")]
    released = {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}
    with show_progress() as progress:
        progress("Computing the report from the released scores")
        try:
            _, computed = compute_results(released)
        except InputError:
            raise
        except (KeyError, ValueError) as error:
            raise InputError(f"The release's files have been changed, or are incomplete: {error}.") from None
    if options.out:
        in_report = {name: content for name, content in computed.items() if name.startswith(REPORT_FOLDER)}
        files = {name.removeprefix(REPORT_FOLDER): content for name, content in in_report.items()}
        write_folder(options.out, files, inputs=paths)
    tables = sum(name.endswith(".csv") for name in computed)
    if differing := differing_tables(released, computed):
        sys.exit(f"{len(differing)} of {tables} tables differ from the released ones: {', '.join(differing)}")
    print(f"All {tables} tables come out as they were released.")
