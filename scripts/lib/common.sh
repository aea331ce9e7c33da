# shellcheck shell=bash
# What the scripts share. Sourcing it stops a script at its first error and moves to the top of the checkout.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/../.." || exit

build_packages=(g++ cmake ninja-build nlohmann-json3-dev libcli11-dev
  libpugixml-dev zlib1g-dev libzstd-dev libb64-dev libmeshoptimizer-dev libdraco-dev libstb-dev)
sandbox_packages=(pkg-config libimgui-dev libglfw3-dev libepoxy-dev libegl-dev libcgif-dev
  libgl1 libglx-mesa0 libegl-mesa0 libgl1-mesa-dri)
# shellcheck disable=SC2034 # The scripts use it.
test_packages=("${build_packages[@]}" "${sandbox_packages[@]}" xvfb xdotool libgtest-dev python3 python3-jsonschema)

# The groups of closed-form cases that must hold.
acceptance_groups=(core shapes gameplay joints hard structures machines motion levels soft liquids)

# Ninja's own default runs more compilers than there are cores, and they need the memory.
export CMAKE_BUILD_PARALLEL_LEVEL="${CMAKE_BUILD_PARALLEL_LEVEL:-$(getconf _NPROCESSORS_ONLN)}"
export CTEST_PARALLEL_LEVEL="${CTEST_PARALLEL_LEVEL:-$CMAKE_BUILD_PARALLEL_LEVEL}"

announce() { printf '\n== %s (%d:%02d in)\n' "$*" $((SECONDS / 60)) $((SECONDS % 60)); }

# Installs those of the Debian packages that are missing.
need() {
  if ! command -v dpkg-query >/dev/null; then
    echo "This is not Debian, so these packages, or their like, must be there already: $*" >&2
    return
  fi
  local package missing=() sudo=()
  for package; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  if ((EUID != 0)); then
    if ! command -v sudo >/dev/null; then
      echo "Packages are missing and there is no sudo. As root, run: apt-get install ${missing[*]}" >&2
      return 1
    fi
    sudo=(sudo)
  fi
  announce "Installing ${missing[*]}"
  "${sudo[@]}" apt-get update -qq
  "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}"
}

tool_cache=${XDG_CACHE_HOME:-$HOME/.cache}/tumble

# conda_prefix NAME VERSION PROGRAM: installs a package of conda-forge in a prefix of its own, unless it is there.
conda_prefix() {
  local prefix=$tool_cache/$1-$2
  [[ ! -x $prefix/bin/$3 ]] || return 0
  announce "Installing $1 $2 in $prefix"
  micromamba create -y -q -p "$prefix" -c conda-forge "$1=$2" >/dev/null
}

# build PRESET [TARGET...]
build() {
  local preset=$1
  shift
  announce "Building $preset"
  cmake --preset "$preset" --log-level=WARNING >/dev/null
  cmake --build --preset "$preset" --target "${@:-all}"
}

build_and_test() {
  build "$1"
  announce "Testing $1"
  ctest --preset "$1"
}

# check_acceptance COMMAND SEED...: runs the closed-form cases once for each seed.
check_acceptance() {
  local command=$1 seed
  shift
  for seed; do
    announce "Acceptance cases: ${acceptance_groups[*]}, seed $seed"
    acceptance/check "$command" "${acceptance_groups[@]}" --seed "$seed"
  done
}
