"""The program's entry point."""

import gc


def main() -> None:
    gc.freeze()
    gc.set_threshold(50_000)  # importing makes many objects, and no garbage
    try:
        from .cli import run
    except KeyboardInterrupt:
        raise SystemExit(130) from None
    run()


if __name__ == "__main__":
    main()
