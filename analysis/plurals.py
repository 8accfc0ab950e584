def counted(count: int, one: str, many: str = "") -> str:
    """Such as "1 prompt" and "2,000 prompts"."""
    return f"{count:,} {one if count == 1 else many or one + 's'}"
