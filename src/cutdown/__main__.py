"""The entry point. It loads nothing more until Ctrl-C can no longer print a traceback."""

import atexit
import gc
import signal


def main() -> None:
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    atexit.register(gc.freeze)  # searching for cycles while exiting only takes time
    from cutdown.cli.main import main as run

    run()


if __name__ == "__main__":
    main()
