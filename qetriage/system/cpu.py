"""How many cores this process may use."""


def allowed_cores() -> int:
    """Minds the affinity mask and a container's quota."""
    from joblib import cpu_count

    return int(cpu_count())
