#!/bin/sh
# Signs in once, and does the work in a session that starts from the saved state.
set -eu
base=${1:-localhost:8080}
export REINS_SESSION="job-$$"
trap 'reins close >/dev/null; rm -f state.json' EXIT

reins open "$base/login" -q
reins fill label=Email admin@test.com -q
printf %s "$PASSWORD" | reins fill label=Password --stdin --submit -q
reins state save state.json
reins close

reins open "$base/dashboard" --state state.json -q
reins expect text_contains 'Welcome back'
