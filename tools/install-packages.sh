#!/usr/bin/env bash
# Installs the Debian or Ubuntu packages that this machine lacks, saying which first.
#
#   install-packages.sh [--check] GROUP...     where a group is build, test, browser, bench or lint
#
# With --check it installs nothing, and fails if something is missing.
set -euo pipefail

is_installed() { [[ $(dpkg-query -W -f='${db:Status-Status}' "$1" 2>/dev/null) == installed ]]; }

clang_version() {
  for version in 19 20 21 18 17; do
    if is_installed "clang-$version"; then echo "$version" && return; fi
  done
  echo 19
}

# The flavours conflict with one another, and any of them serves.
curl_package() {
  for flavour in gnutls nss; do
    if is_installed "libcurl4-$flavour-dev"; then echo "libcurl4-$flavour-dev" && return; fi
  done
  echo libcurl4-openssl-dev
}

# Ubuntu has Chromium only as a snap. The test then uses Playwright's own.
browser_package() {
  if grep -qx 'ID=debian' /etc/os-release; then echo chromium-headless-shell; fi
}

packages_of() {
  local clang
  clang=$(clang_version)
  case $1 in
    build)
      echo "clang-$clang lld-$clang g++ make cmake ninja-build ccache pkg-config bubblewrap python3-dev python3-venv"
      echo libarchive-dev libboost-context-dev libcli11-dev libfmt-dev libhwy-dev libseccomp-dev libsodium-dev
      echo libxxhash-dev libyaml-cpp-dev nlohmann-json3-dev "$(curl_package)"
      echo libmd4c-dev libmd4c-html0-dev libmicrohttpd-dev libsqlite3-dev zlib1g-dev
      ;;
    test) echo libgtest-dev libgmock-dev libbenchmark-dev gdb ;;
    browser) echo "$(browser_package)" fonts-dejavu-core ;;
    bench) echo wrk ;;
    lint) echo clang-format-19 clang-tidy-19 ;;
  esac
}

if ! command -v dpkg-query >/dev/null; then
  echo "This is not Debian or Ubuntu. If the build stops, install the equivalents of:" $(packages_of build) >&2
  exit 0
fi

missing=()
for package in $(for group in "$@"; do packages_of "$group"; done); do
  is_installed "$package" || missing+=("$package")
done
((${#missing[@]})) || exit 0

if [[ $1 == --check ]]; then
  echo "These packages are missing: ${missing[*]}" >&2
  echo "\`make deps\` installs them, and so does \`make demo\`." >&2
  exit 1
fi

echo "Installing with apt-get: ${missing[*]}"
as_root=()
if ((EUID != 0)); then
  command -v sudo >/dev/null || { echo "That needs root, and there is no sudo. Install them, then try again." >&2 && exit 1; }
  as_root=(sudo)
fi
# One broken source among the user's own need not stop the rest.
"${as_root[@]}" apt-get update -qq || true
"${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}"
