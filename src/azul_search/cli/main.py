"""The start and the end of the process."""

import sys

from azul_search.cli.group import azul
from azul_search.cli.messages import describe_error
from azul_search.cli.process import catch_sigterm, interrupted_status
from azul_search.cli.streams import drop_unwritable_output, prepare_streams


def main() -> None:
    prepare_streams()
    catch_sigterm()
    try:
        azul(prog_name="azul")
    except KeyboardInterrupt:
        sys.exit(interrupted_status())
    except BrokenPipeError:
        sys.exit(1)
    except (OSError, MemoryError) as error:
        sys.exit(f"Error: {describe_error(error)}")
    finally:
        drop_unwritable_output()
