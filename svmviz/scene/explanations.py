"""What a setting means, in the numbers at hand."""

import math

from svmviz.core.notation import number
from svmviz.core.svm.settings import SETTINGS, Settings


def setting_tip(name: str, settings: Settings) -> str:
    """For those whose meaning depends on the others. The settings are resolved."""
    sigma, gamma, kernel = settings.sigma, settings.gamma, settings.kernel_type
    units = "standard deviations" if settings.scale else "the axes' units"
    if name == "epsilon":
        return f"{SETTINGS[name].help} It is in {units}."
    if name not in ("sigma", "gamma") or sigma is None or gamma is None:
        return ""
    if not kernel.uses_distance:
        return "It multiplies x·z inside the kernel. A larger γ gives the bends more weight."
    half = math.log(2) / gamma if kernel.pointed else math.sqrt(math.log(2) / gamma)
    return (
        f"{SETTINGS['sigma'].help} Here a point's influence has halved at a distance of {number(half)}, in {units}. "
        f"σ and γ are one setting: γ = 1/(2σ²) = 1/(2 × {number(sigma)}²) = {number(gamma)}, so γ rises as σ falls."
    )
