"""Run the command as `python -m heatprint`."""

import sys

from heatprint.command.main import main

sys.exit(main())
