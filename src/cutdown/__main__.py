"""The entry point. It loads nothing more until Ctrl-C can no longer print a traceback."""

import signal


def main() -> None:
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    from cutdown.cli.main import main as run

    run()


if __name__ == "__main__":
    main()
