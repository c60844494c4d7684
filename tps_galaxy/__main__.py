import sys

from tps_galaxy.cli.main import main

sys.exit(main())
