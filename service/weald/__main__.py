"""The `weald` command as pip installs it, and `python -m weald`."""

from weald.errors import Exit


def main() -> None:
    try:
        from weald.cli import app
    except KeyboardInterrupt:
        raise SystemExit(Exit.KILLED) from None
    app.main()


if __name__ == "__main__":
    main()
