"""Runs a recipe: `python -m training RECIPE WORK`. Run it again to go on after a stop."""

import hashlib
import json
import sys
from dataclasses import asdict
from pathlib import Path
from time import monotonic
from typing import Annotated

import typer

from polyseme.errors import InputError, PolysemeError
from polyseme.files import replacing
from training.calibrate import calibrate
from training.distil import distil
from training.heads import fit_heads
from training.prepare import prepare
from training.recipe import read_recipe
from training.release import assemble, install
from training.screening import files_in
from training.teachers import teach

STAGES = {
    "prepare": prepare,
    "teachers": teach,
    "distil": distil,
    "heads": fit_heads,
    "calibrate": calibrate,
    "export": assemble,
}


def run(
    recipe: Annotated[Path, typer.Argument(help="See training/recipes.")],
    work: Annotated[Path, typer.Argument(help="Gets a folder for each stage.")],
    until: Annotated[str, typer.Option(metavar="STAGE", help="The last stage to run.")] = "export",
    embed: Annotated[
        bool, typer.Option("--install", help="Make the result this clone's embedded model.")
    ] = False,
) -> None:
    if until not in STAGES or (embed and until != "export"):
        raise InputError(f"--until takes one of {', '.join(STAGES)}, and --install needs them all")
    settings = read_recipe(recipe)
    for name in STAGES:
        if (work / name).exists() and any((work / name).iterdir()) and not _made_with(work / name):
            raise InputError(f"{work / name} holds other things; choose another folder to work in")
    stamp, checksum = work / "prepare/tagged.sha256", _checksum(settings.prepare.tagged)
    if (work / "prepare/done").exists() and stamp.exists() and stamp.read_text() != checksum:
        raise InputError(
            f"{work} was made from other tagged text; choose another folder to work in"
        )
    # A stage depends on its own settings and on all that came before.
    depends: dict[str, object] = {"seed": settings.seed}
    for name, stage in STAGES.items():
        depends[name] = asdict(getattr(settings, name))
        if name == "teachers" and not settings.teachers.models:
            depends["teacher"] = settings.distil.start
        begun, done = work / name / "settings.json", work / name / "done"
        has_results = done.exists() or any(begun.parent.glob("*.pt"))
        if has_results and _made_with(work / name) != depends:
            raise InputError(f"{work / name} was made with other settings; remove it to go on")
        if not done.exists():
            if later := [
                each for each in [*STAGES][[*STAGES].index(name) + 1 :] if (work / each).exists()
            ]:
                raise InputError(
                    f"{work / later[0]} came from an earlier {name}; remove it to go on"
                )
            begun.parent.mkdir(parents=True, exist_ok=True)
            with replacing(begun) as file:
                file.write(json.dumps(depends).encode())
            if name == "prepare":
                stamp.write_text(checksum)
            start = monotonic()
            stage(settings, work)
            done.touch()
            print(f"{name}: done in {monotonic() - start:.0f} s", flush=True)
        if name == until:
            break
    if embed:
        install(settings, work)


def _checksum(paths: list[str]) -> str:
    digest = hashlib.sha256()
    for file in files_in(map(Path, paths)):
        digest.update(file.read_bytes())
    return digest.hexdigest()


def _made_with(stage: Path) -> dict[str, object] | None:
    """The settings, if a run made this folder."""
    try:
        settings = json.loads((stage / "settings.json").read_bytes())
    except (FileNotFoundError, ValueError):
        return None
    return settings if isinstance(settings, dict) and {"seed", stage.name} <= {*settings} else None


if __name__ == "__main__":
    try:
        typer.run(run)
    except (PolysemeError, OSError) as error:
        sys.exit(f"error: {error}")
