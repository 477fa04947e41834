"""The programs that fit constants."""
