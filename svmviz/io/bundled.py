"""Files that come with svmviz: the samples, icons, lessons and manual."""

from pathlib import Path

from svmviz.core.data.samples import SHAPES


def bundled(folder: str) -> Path:
    """A wheel has these folders inside the package, and a checkout has them beside it."""
    package = Path(__file__).parents[1]
    return package / folder if (package / folder).is_dir() else package.parent / folder


def sample_path(name: str) -> Path:
    return bundled("sample_data") / f"{name}.csv"


def sample_name(file: str | Path) -> str | None:
    """The sample that this names. A real file of the same name comes first."""
    name = str(file).lower()
    return name if name in SHAPES and not Path(file).is_file() else None


def data_path(file: str | Path) -> Path:
    return sample_path(name) if (name := sample_name(file)) else Path(file)
