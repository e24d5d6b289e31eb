"""The commands, in families that share options. Each is a function of its own name, which turns
the command line into a call of the API and returns the report for `Command` to print."""

FAMILIES = {
    "associate": ("associate",),
    "catalogue": ("filters", "learners"),
    "comparing": ("compare", "experiment", "results"),
    "evaluate": ("evaluate",),
    "examining": ("curve", "explain", "rank"),
    "exploring": ("cluster", "outliers", "project"),
    "models": ("predict", "show", "train"),
    "recommend": ("recommend",),
    "tables": ("convert", "describe"),
}
MODULE_OF = {command: module for module, commands in FAMILIES.items() for command in commands}
