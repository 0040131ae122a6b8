"""The number of this release, which stored results record."""

VERSION = "1.2.0"
