"""Write tables and figures into a folder, so that nothing there is lost or left stale."""

import filecmp
import shutil
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from ..io.atomic import atomic_path

EARLIER = "earlier"

_LIST = ".mvsc-outputs"  # the files that the last run wrote, one to a line
_SCORES_HEADER = b"dataset,title,method,variant,order,parameters,chosen_by,"


def check_outputs(folder: Path, names: Iterable[str]) -> None:
    """Raise an error if one of the files to write is there already, and is not ours."""
    ours = _ours(folder)
    for name in names:
        if name not in ours and ((folder / name).exists() or (folder / name).is_symlink()):
            raise FileExistsError(
                f"{folder / name} was not written by mvsc, and would be lost. Move it, or choose "
                "another folder for the results."
            )


@contextmanager
def replacing_outputs(folder: Path) -> Iterator[Path]:
    """Yield an empty folder, whose files replace the last run's in `folder` if the block ends well.

    If any of the last run's files would change or go, they all move to a new folder in `EARLIER`.
    """
    folder.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=".mvsc-", dir=folder) as name:
        draft = Path(name)
        yield draft
        new = [file.relative_to(draft).as_posix() for file in draft.rglob("*") if file.is_file()]
        check_outputs(folder, new)
        old = _ours(folder)
        if len(filecmp.cmpfiles(folder, draft, old, shallow=False)[0]) < len(old):
            places = (folder / EARLIER / str(number) for number in count(1))
            _move(old, folder, next(place for place in places if not place.exists()))
        with atomic_path(folder / _LIST) as listing:
            listing.write_text("".join(f"{name}\n" for name in sorted(new)), encoding="utf-8")
        _move(new, draft, folder)


def write_texts(folder: Path, texts: Mapping[str, str]) -> None:
    """Write each text under its file name."""
    for name, text in texts.items():
        (folder / name).write_text(text, encoding="utf-8")


def _ours(folder: Path) -> list[str]:
    """Return the files that the last run wrote and that are still there."""
    if (folder / _LIST).is_file():
        names = (folder / _LIST).read_text(encoding="utf-8").splitlines()
    else:
        names = _unlisted(folder)
    inside = (name for name in names if not Path(name).anchor and ".." not in Path(name).parts)
    return [name for name in inside if (folder / name).is_file()]


def _unlisted(folder: Path) -> list[str]:
    """Recognise results that have no list: from version 0.1.0, or copied without it."""
    scores = folder / "scores.csv"
    if not (scores.is_file() and scores.read_bytes().startswith(_SCORES_HEADER)):
        return []
    stems = ("tables", "summary", "combined", "times", "statistics")
    names = [f"{stem}.{suffix}" for stem in stems for suffix in ("md", "tex")]
    twins = [file for file in folder.glob("figures/**/*.png") if file.with_suffix(".pdf").exists()]
    figures = [file.with_suffix(suffix) for file in twins for suffix in (".png", ".pdf")]
    names += [file.relative_to(folder).as_posix() for file in figures]
    return [*names, "scores.csv", "grid.csv", "published.csv"]


def _move(names: Iterable[str], source: Path, target: Path) -> None:
    for name in names:
        (target / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.move(source / name, target / name)
        for parent in Path(name).parents[:-1]:
            with suppress(OSError):  # only if it is now empty
                (source / parent).rmdir()
