"""The enums of categories.pxd, for Python."""
