"""Optional dependencies, and the command that adds a missing one."""

import sys
from importlib.util import find_spec

from mlrun.support.errors import MlrunError


def require_extra(extra: str, module: str, purpose: str) -> None:
    """Stop with the install command unless the top-level `module` can be imported."""
    if find_spec(module) is None:
        raise MlrunError(
            f"{purpose} needs the '{extra}' extra, which is not installed.",
            f"Add it with: {_install_command(extra)}",
        )


def _install_command(extra: str) -> str:
    import shlex
    from importlib.metadata import requires

    packages = [
        requirement.partition(";")[0].strip()
        for requirement in requires("mlrun-cli") or []
        if requirement.endswith(f'extra == "{extra}"')
    ]
    if sys.platform == "win32":  # cmd knows no single quotes, and would redirect at >=
        python = f'"{sys.executable}"' if " " in sys.executable else sys.executable
        return " ".join([python, "-m pip install", *(f'"{each}"' for each in packages)])
    return shlex.join([sys.executable, "-m", "pip", "install", *packages])
