# shellcheck shell=bash
# Sourced by the scripts. Installs what environment.yml names into the cache, and puts it on PATH.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd -P)
cache=${XDG_CACHE_HOME:-$HOME/.cache}/queuegate
prefix=$cache/env

say() { echo "==> $*" >&2; }
die() { echo "${0##*/}: $*" >&2; exit 2; }

# Prints the comment at the top of the running script.
usage() { sed -n '2,/^[^#]/s/^# \?//p' "$0"; }

# So that --help needs no set-up.
answer_help() {
  local argument
  for argument in "$@"; do
    if [[ $argument == -h || $argument == --help ]]; then usage; exit 0; fi
  done
}

download() {
  if command -v curl >/dev/null; then
    curl --fail --silent --show-error --location --connect-timeout 20 --output "$2" "$1"
  elif command -v wget >/dev/null; then
    wget --no-verbose --timeout=20 --tries=2 --output-document="$2" "$1"
  else
    echo "neither curl nor wget is installed" >&2
    return 1
  fi
}

download_micromamba() {
  local releases=https://github.com/mamba-org/micromamba-releases/releases/latest/download
  local platform=linux-64 draft=$cache/bin/micromamba.part
  [[ $(uname -m) == x86_64 ]] || platform=linux-$(uname -m)
  local url=${QUEUEGATE_MICROMAMBA_URL:-$releases/micromamba-$platform}
  say "Found no micromamba, mamba or conda: downloading $url"
  mkdir -p "$cache/bin"
  if ! { download "$url" "$draft" && chmod +x "$draft" && "$draft" --version >/dev/null 2>&1; }; then
    rm -f "$draft"
    die "got no working micromamba from $url
Put micromamba, mamba or conda on PATH, or set QUEUEGATE_MICROMAMBA_URL to another address."
  fi
  mv "$draft" "$cache/bin/micromamba"
}

find_installer() {
  local name
  for name in micromamba mamba conda "$cache/bin/micromamba"; do
    type -P "$name" && return
  done
  download_micromamba
  echo "$cache/bin/micromamba"
}

# install_environment FILE PREFIX WHAT
# An environment that exists is changed in place, since builds and running servers use it.
install_environment() {
  local file=$1 prefix=$2 what=$3
  local installed=$prefix/queuegate-environment.yml installer packages verb=create
  [[ -f $installed && $(<"$installed") == "$(<"$file")" ]] && return
  installer=$(find_installer) || exit
  [[ -d $prefix/conda-meta ]] && verb=install
  mapfile -t packages < <(sed -n '/^dependencies:/,$s/^  - \([^ ]*\).*/\1/p' "$file")
  say "Installing $what from conda-forge into $prefix (once; some minutes)"
  [[ $installer == "$cache"/* ]] && export MAMBA_ROOT_PREFIX=$cache/mamba
  "$installer" "$verb" --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge \
    "${packages[@]}" >&2 || die "$installer could not install $file"
  cp "$file" "$installed"
}

use_environment() {
  [[ $(uname -s) == Linux ]] || die "the scripts need Linux"
  mkdir -p "$cache"
  (
    if command -v flock >/dev/null; then flock 9; fi
    install_environment "$root/environment.yml" "$prefix" "the toolchain and Kubernetes"
  ) 9>"$cache/lock"
  export PATH=$prefix/bin:$PATH CMAKE_PREFIX_PATH=$prefix
  export PKG_CONFIG_PATH=$prefix/lib/pkgconfig:$prefix/share/pkgconfig
  export CXX="ccache g++" LDFLAGS=-Wl,-rpath,$prefix/lib
  # Paths relative to the checkout, so that every clone shares the compiler's cache.
  export CCACHE_BASEDIR=$root CCACHE_NOHASHDIR=1
  export PYTHONPATH=$root/scripts/lib PYTHONNOUSERSITE=1 PYTHONUNBUFFERED=1 QUEUEGATE_CACHE=$cache
}

# Puts the programs of linters.yml on PATH. They bring a Python of their own, so use this in a subshell.
use_linters() {
  (
    if command -v flock >/dev/null; then flock 9; fi
    install_environment "$root/scripts/lib/linters.yml" "$cache/linters" "mypy, Biome and TypeScript"
  ) 9>"$cache/linters.lock" || return
  # conda-forge's tsc finds its files through CONDA_PREFIX.
  export PATH=$cache/linters/bin:$PATH CONDA_PREFIX=$cache/linters
}

# Builds build/queuegate, unless QUEUEGATE_BIN names a binary to use instead.
need_binary() {
  [[ -n ${QUEUEGATE_BIN:-} ]] || "$root/scripts/build"
}

# The same for build-release/queuegate, which QUEUEGATE_BIN then names.
need_release_binary() {
  [[ -n ${QUEUEGATE_BIN:-} ]] || "$root/scripts/build" --release
  export QUEUEGATE_BIN=${QUEUEGATE_BIN:-$root/build-release/queuegate}
}
