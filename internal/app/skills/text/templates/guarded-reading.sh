#!/bin/sh
# Reads a site that is not trusted: no other host, no input, and its words marked as its own.
set -eu
host=${1:-localhost:8080}
reins batch --no-daemon --allowed-domains "$host" --read-only --content-boundaries "open $host -q" 'read'
