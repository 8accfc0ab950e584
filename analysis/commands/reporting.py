"""The part that `analyze` and `replicate` share: from a study to a folder and a few lines about it."""

import textwrap
import zipfile
import zlib
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from analysis.commands.output import printable, write_folder
from analysis.data.study import StudyData
from analysis.render.files import report_files
from analysis.report.build import build_report
from analysis.report.findings import with_excluded
from analysis.report.judges.sentences import leaders, model_findings
from analysis.report.model import Report
from analysis.report.options import ReportOptions

_LISTED_NAMES = 8
_WIDTH = 100


def write_report(
    study: StudyData,
    options: ReportOptions,
    folder: Path,
    progress: Callable[[str], None],
    inputs: Iterable[Path] = (),
) -> str:
    """Returns the summary to print. It says how the files were understood, so that a misreading shows."""
    report = build_report(study, options, progress)
    progress("Writing the files")
    written = save_report(report, folder, inputs)
    ratings = study.ratings
    scales = dict.fromkeys(printable(str(measure.scale)) for measure in report.design.measures)
    annotators = "not named" if ratings.is_anonymous else _listed(ratings.annotators)
    read = "\n".join(
        [
            f"Read {ratings.score_count:,} scores on the scale{'s' if len(scales) > 1 else ''} "
            f"{'; '.join(scales)} for {len(ratings.prompts):,} prompts.",
            f"Annotators: {annotators}",
            *([f"Models: {_listed(list(report.design.models))}"] if study.models else []),
            f"Categories: {_listed(ratings.categories)}",
            *map(printable, study.reading_notes),
        ]
    )
    causes = report.advice[report.advice.cause != "none"].drop_duplicates("category").head(_LISTED_NAMES)
    why = "\n".join(
        printable(f"{row.category}{' (suspected)' if row.certainty == 'suspected' else ''}: {row.headline}.")
        for row in causes.itertuples()
    )
    exclusion = " ".join(map(printable, [report.exclusion, *with_excluded(report)]))
    wrote = f"Wrote {written} files. Start with {folder / 'report.html'}"
    judged = map(printable, [*model_findings(report), *leaders(report)])
    remarks = (textwrap.fill(remark, _WIDTH) for remark in (exclusion, *judged, study.credit))
    return "\n\n".join(filter(None, (read, _verdicts(report), why, *remarks, wrote)))


def save_report(report: Report, folder: Path, inputs: Iterable[Path] = ()) -> int:
    """Returns the number of files. A table that only an earlier report had must not pass for this one's."""
    files, kept = report_files(report), {path.resolve() for path in inputs}
    stale = [
        path for path in _earlier_report(folder) if path.name not in files and path.resolve() not in kept
    ]
    write_folder(folder, files, inputs=kept)
    for path in stale:
        path.unlink()
    return len(files)


def _earlier_report(folder: Path) -> list[Path]:
    """The files that are still as the folder's report.zip has them, and so are nobody's own work."""
    try:
        with zipfile.ZipFile(folder / "report.zip") as archive:
            checksums = {part.filename: part.CRC for part in archive.infolist()}
        listed = [path for path in folder.iterdir() if path.name in checksums and "report.json" in checksums]
        return [path for path in listed if zlib.crc32(path.read_bytes()) == checksums[path.name]]
    except OSError, zipfile.BadZipFile:
        return []


def _listed(names: Sequence[str]) -> str:
    more = len(names) - _LISTED_NAMES
    return ", ".join(map(printable, names[:_LISTED_NAMES])) + (f" and {more:,} more" if more > 0 else "")


def _verdicts(report: Report) -> str:
    headings = {
        "alpha": report.design.alpha_name,
        "ci_low": "95% from",
        "ci_high": "to",
        "verdict": "Verdict",
    }
    table = report.verdicts.set_index("category")[list(headings)].rename(columns=headings)
    if len(report.averages):
        table["Reliability of the mean"] = report.averages.set_index("category").reliability
    table = table.rename(index=printable)
    return table.to_string(float_format="{:.3f}".format, na_rep="-", index_names=False)
