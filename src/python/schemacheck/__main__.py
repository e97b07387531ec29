"""`python -m schemacheck` runs the command that was installed with this package."""

import os
import sys
from importlib import metadata


def main() -> None:
    # The record of the installation knows the folder of scripts, whichever scheme pip chose.
    for file in metadata.files("schemacheck") or ():
        if file.parts[-2:] == ("bin", "schemacheck"):
            os.execv(str(file.locate()), ["schemacheck", *sys.argv[1:]])
    print("schemacheck: error: the command is not installed with this package", file=sys.stderr)
    sys.exit(2)


if __name__ == "__main__":
    main()
