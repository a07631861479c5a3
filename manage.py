#!/usr/bin/env python3
"""Django's usual entry point. `distracter-lab manage` does the same."""

import sys

from distracter_lab.cli import main

if __name__ == "__main__":
    main(["manage", *sys.argv[1:]])
