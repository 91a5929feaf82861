"""The names that people give to labels and identifiers."""

import re

_LABEL_NAME = re.compile(
    r"y|gt|gnd|.*truth|(true|class|gt|all|real|data)?(labels?|labs?|lbls?)(true|all|vec|vector)?"
    r"|y(true|all)|targets?|class(es|ids?)?|category"
)
_ID_TITLE = re.compile(
    r"(sample|row|subject|patient|doc|image|file)?[ _.]?(id|index|name|no\.?|nr\.?)s?|unnamed: 0|#"
    r"|.+[ _.]id|(?-i:.*[a-z]I[dD])",
    re.I,
)


def bare_name(name: str) -> str:
    """Return the letters of the last part of a name: ``data.True_Label{2}`` gives truelabel."""
    return re.sub(r"[^a-z]", "", re.split(r"[./]", name)[-1].lower())


def has_label_name(name: str) -> bool:
    """Tell whether `name` is one that people give to true labels."""
    return _LABEL_NAME.fullmatch(bare_name(name)) is not None


def is_label_title(title: str) -> bool:
    """Tell a column's title "class" from "class1", which is a value or one of many columns."""
    return not re.search(r"\d", title) and has_label_name(title)


def is_id_title(title: str) -> bool:
    """Tell whether `title` is one that people give to identifiers."""
    return _ID_TITLE.fullmatch(title) is not None
