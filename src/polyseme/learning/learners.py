"""The methods that can learn a user's senses, by name, and their settings."""

import dataclasses
from collections.abc import Mapping, Sequence
from importlib import import_module
from os import PathLike
from pathlib import Path
from typing import Any, Literal, get_args, get_origin, get_type_hints

from polyseme.errors import InputError
from polyseme.language import Language
from polyseme.methods.learner import Learner

HYBRID = "hybrid"
# Imported on demand, so that a command pays only for the methods that it runs.
_CLASSES = {
    "encoder": "prototypes.EncoderLearner",
    "collocations": "collocations.CollocationLearner",
    "network": "network.NetworkLearner",
    "word-space": "word_space.WordSpaceLearner",
    "semantic-space": "semantic_space.SemanticSpaceLearner",
}
METHODS = tuple(_CLASSES)


def learner_class(name: str) -> type[Learner]:
    module, attribute = _CLASSES[name].split(".")
    found: type[Learner] = getattr(import_module(f"polyseme.methods.{module}"), attribute)
    return found


def choose(
    methods: str | Sequence[str],
    preset: str,
    changes: Mapping[str, Any],
    language: Language,
    encoder: str | PathLike[str] | None = None,
) -> dict[str, Any]:
    """Each chosen method's settings. A key of `changes` is `method.setting`."""
    names = [methods] if isinstance(methods, str) else list(methods)
    for name in names or [""]:
        if name not in (HYBRID, *METHODS):
            raise InputError(f"unknown method {name!r}; choose {', '.join((HYBRID, *METHODS))}")
    presets = {n: learner_class(n).presets for n in METHODS if n in names or HYBRID in names}
    if encoder is None and language.code != "en":
        if "encoder" in names:
            raise InputError("the embedded encoder reads only English; name another with --encoder")
        presets.pop("encoder", None)
    offered = dict.fromkeys(name for own in presets.values() for name in own)
    if preset not in offered:
        raise InputError(f"unknown preset {preset!r}; choose {', '.join(offered)}")
    chosen = {name: own.get(preset, own["default"]) for name, own in presets.items()}
    for key, value in changes.items():
        name, _, setting = key.replace("_", "-").partition(".")
        setting = setting.replace("-", "_")
        if name not in chosen or setting not in vars(chosen[name]):
            known = [
                f"{n}.{s}" for n in ([name] if name in chosen else chosen) for s in vars(chosen[n])
            ]
            raise InputError(f"unknown setting {key!r}; choose {', '.join(known)}")
        chosen[name] = changed(name, chosen[name], {setting: value})
    if encoder is not None:
        if "encoder" not in chosen:
            raise InputError("only the encoder method, or the hybrid, uses an encoder")
        # A saved model must find the folder from anywhere.
        name = str(Path(encoder).resolve() if Path(encoder).is_dir() else encoder)
        chosen["encoder"] = dataclasses.replace(chosen["encoder"], model=name)
    return chosen


def changed(method: str, settings: Any, changes: Mapping[str, Any]) -> Any:
    """A setting must have its field's type, and lie within any "least" and "most" of its field."""
    hints, presets = get_type_hints(type(settings)), learner_class(method).presets.values()
    for field in dataclasses.fields(settings):
        if field.name in changes:
            usual = [vars(preset)[field.name] or 0 for preset in presets]
            key = f"{method}.{field.name}"
            _check(key, changes[field.name], hints[field.name], usual, field.metadata)
    return dataclasses.replace(settings, **changes)


def _check(key: str, value: object, hint: Any, usual: list[Any], limits: Mapping[str, int]) -> None:
    if get_origin(hint) is Literal:
        fits, wanted = value in get_args(hint), " or ".join(map(str, get_args(hint)))
    else:
        kinds = get_args(hint) or (hint,)
        fits = type(value) in kinds or (type(value) is int and float in kinds)
        wanted = " or ".join(kind.__name__.replace("NoneType", "null") for kind in kinds)
    if not fits:
        raise InputError(f"{key} must be {wanted}, not {value!r}")
    if isinstance(value, int | float) and not isinstance(value, bool):
        # Generous limits, taken from the values that are known to work.
        low = limits.get("least", int(hint is int and min(usual) > 0))
        high = limits.get("most", 100 * max(*usual, 1))
        if not low <= value <= high:
            raise InputError(f"{key} must be from {low} to {high:,}, not {value}")
