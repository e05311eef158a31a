"""Fill an empty virtual environment with the lowest versions that pyproject.toml allows.

All else is borrowed from the environment that runs this script.
"""

import subprocess
import sys
import sysconfig
import tomllib
from pathlib import Path

from packaging.requirements import Requirement

# Its lowest version is on PyPI only with gigabytes of CUDA.
BORROWED = {"torch"}


def lowest_versions() -> list[str]:
    """An exact version for each dependency, and for those of the extra `dask`."""
    text = (Path(__file__).parent.parent / "pyproject.toml").read_text(encoding="utf-8")
    project = tomllib.loads(text)["project"]
    pins = []
    for line in project["dependencies"] + project["optional-dependencies"]["dask"]:
        requirement = Requirement(line)
        bounds = [part.version for part in requirement.specifier if part.operator == ">="]
        if not bounds:
            sys.exit(f"pyproject.toml must give a lower bound for {requirement.name}")
        if requirement.name not in BORROWED:
            requirement.specifier &= f"=={bounds[0]}"
            pins.append(str(requirement))
    return pins


def main(folder: Path) -> None:
    (packages,) = folder.glob("lib/python*/site-packages")
    borrowed = sysconfig.get_path("purelib")
    (packages / "borrowed.pth").write_text(f"import site; site.addsitedir({borrowed!r})\n")
    pip = [folder / "bin" / "python", "-m", "pip", "install", "--quiet", "--no-warn-conflicts"]
    subprocess.run([*pip, "--no-compile", *lowest_versions()], check=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
