"""Stand-ins for `crontab` and `launchctl`, which keep what they are given in their own folder."""

import os

_CRONTAB = """#!/bin/sh
cd "$(dirname "$0")"
if [ "$1" = - ]; then exec cat >table; fi
if [ -e broken ]; then cat broken >&2; exit 1; fi
if [ -e table ]; then exec cat table; fi
echo "no crontab for tester" >&2; exit 1
"""
_LAUNCHCTL = """#!/bin/sh
cd "$(dirname "$0")/loaded"
case "$1" in
print) test -e "${2##*/}.plist" ;;
bootout) rm "${2##*/}.plist" ;;
bootstrap) test ! -e "${3##*/}" && test ! -e ../broken && cp "$3" . ;;
*) exit 64 ;;
esac
"""


def put_on_path(patch, folder):
    (folder / "loaded").mkdir(parents=True)
    for name, script in {"crontab": _CRONTAB, "launchctl": _LAUNCHCTL}.items():
        (folder / name).write_text(script)
        (folder / name).chmod(0o755)
    patch.setenv("PATH", str(folder), prepend=os.pathsep)
    patch.setattr("tool.automation.schedulers.agents_folder", lambda: folder / "LaunchAgents")
    return folder
