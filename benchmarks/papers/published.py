"""The figures that the two papers give. Scores are percentages."""


def _row(text: str) -> list[float]:
    return list(map(float, text.split()))


# Chai & Hsu, Table 1: each word's uses in Brown, then in their Wall Street Journal.
COUNTS = {
    "city/home": ("415 / 547", "316 / 795"),
    "face/war": ("314 / 310", "167 / 167"),
    "children/hand": ("372 / 419", "220 / 103"),
    "eyes/system": ("394 / 404", "36 / 479"),
}
# Tables 2 to 5: precision with none, one, two... clusters dropped.
JOURNAL = {
    "city/home": _row("45.6 45.6 35.0 35.0 41.1 38.5 31.7 50.2 54.8 36.3 36.1 28.5 28.5"),
    "face/war": _row("46.2 47.7 47.7 46.8 45.9 43.5 45.0 46.5 51.4 49.8"),
    "children/hand": _row("31.4 31.7 32.0 60.6 59.0 59.0 64.0 64.9 68.0 68.0 68.0"),
    "eyes/system": _row("68.1 36.4 36.4 34.4 39.3 44.2 93.0 93.0 93.0 93.0 93.0 93.0 93.0"),
}
BROWN = {
    "city/home": _row("58.8 55.2 54.7 56.9 57.9 57.3 56.3 57.2 61.9 52.7 53.9 43.1 43.1"),
    "face/war": _row("66.0 67.8 72.0 72.1 62.6 61.1 61.3 71.4 55.5 55.7"),
    "children/hand": _row("63.6 63.2 64.7 65.7 66.2 65.5 61.9 61.2 46.9 46.9 46.9"),
    "eyes/system": _row("81.8 85.9 86.0 85.9 86.8 87.2 51.1 51.1 51.1 51.1 51.1 51.1 51.1"),
}

# Peng, Ito & Furugori, Table 1: each sense's instances, and how many were resolved.
RESOLVED = {
    "crane": {"machine": (16, 14), "bird": (21, 20)},
    "palm": {"tree": (20, 19), "hand": (52, 49)},
    "plant": {"living": (86, 79), "factory": (25, 19)},
    "tank": {"vehicle": (13, 11), "container": (13, 13)},
    "sentence": {"words": (41, 36), "punishment": (67, 61)},
}
# Table 2: success at each L.
LENGTHS = (25, 50, 100, 200, 300, 400, 600, 800, 1000, 1200, 1400, 1600, 1845)
SWEEP = {
    "crane": (89.2, 89.2, 89.2, 89.2, 89.2, 91.9, 86.5, 86.5, 89.2, 89.2, 91.9, 89.2, 89.2),
    "palm": (91.7, 90.3, 95.8, 94.4, 94.4, 94.4, 95.8, 88.9, 90.3, 97.2, 93.1, 84.7, 90.3),
    "plant": (83.8, 87.4, 90.1, 89.2, 88.3, 88.3, 89.2, 89.2, 86.5, 86.5, 78.4, 69.4, 67.6),
    "tank": (96.2, 96.2, 92.3, 92.3, 96.2, 92.3, 92.3, 100, 96.2, 96.2, 92.3, 92.3, 73.1),
}
TEN_WORDS = (87.8, 88.4, 91.0, 91.8, 91.7, 92.1, 92.1, 90.9, 90.6, 91.0, 89.4, 83.3, 79.1)
