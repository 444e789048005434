# shellcheck shell=bash
# For scripts/demo and scripts/test: servers that last as long as the script does.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

# Builds, starts a throwaway server in $scratch, and points libpq at it and at nothing else.
start_server() {
  local variables
  unset PGDATABASE PGHOSTADDR PGOPTIONS PGPASSWORD PGSERVICE PGSSLMODE
  scratch=$(mktemp -d /tmp/fundqa.XXXXXX) # short enough for a socket, and open to the server's user
  trap stop_servers EXIT
  echo "Building fundqa; the first time takes a few minutes."
  variables=$("$root/scripts/server" start "$scratch")
  eval "$variables"
  PATH=$("${PG_CONFIG:-pg_config}" --bindir):$PATH
}

start_llm() {
  local variables
  variables=$("$root/scripts/llm" start "$scratch")
  eval "$variables"
}

stop_servers() {
  "$root/scripts/llm" stop "$scratch"
  "$root/scripts/server" stop "$scratch"
  rm -rf "$scratch"
}

# Prints the comment that opens the script.
usage() {
  sed -n '2,/^[^#]/s/^# \?//p' "$root/scripts/$(basename "$0")"
}
