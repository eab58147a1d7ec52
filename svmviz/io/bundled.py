"""Files that come with svmviz: the samples, icons, lessons and manual."""

from pathlib import Path


def bundled(folder: str) -> Path:
    """A wheel has these folders inside the package, and a checkout has them beside it."""
    package = Path(__file__).parents[1]
    return package / folder if (package / folder).is_dir() else package.parent / folder


def sample_path(name: str) -> Path:
    return bundled("sample_data") / f"{name}.csv"
