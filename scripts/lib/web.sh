# shellcheck shell=bash
# The tools of the web package. Source it after common.sh.

# shellcheck disable=SC2034 # The scripts use it.
web_packages=(python3 nlohmann-json3-dev libstb-dev)

# Puts Emscripten on the PATH. The sizes hold for this version, so another is used only where micromamba is missing.
# shellcheck disable=SC2154 # common.sh sets tool_cache.
need_emscripten() {
  local emscripten=$tool_cache/emscripten-4.0.9
  if [[ -x $emscripten/bin/em++ ]] || command -v micromamba >/dev/null; then
    conda_prefix emscripten 4.0.9 em++
    # The Binaryen that comes with that package is too old for it.
    conda_prefix binaryen 121 wasm-opt
    # Last, since it has a node and a python of its own.
    export PATH=$PATH:$emscripten/bin EM_BINARYEN_ROOT=$tool_cache/binaryen-121
  elif ! command -v em++ >/dev/null; then
    echo "The web package needs Emscripten 4.0.9. Put its em++ on the PATH, or install micromamba, with which this" \
      "script installs it." >&2
    return 1
  fi
}

# Installs the npm packages of a folder, unless they are newer than its lock file.
need_node_modules() {
  if ! node -e 'const [major, minor] = process.versions.node.split("."); process.exitCode = +(major * 100 + +minor < 2019)' 2>/dev/null; then
    echo "The web package needs Node.js 20.19 or later, with npm." >&2
    return 1
  fi
  [[ $1/node_modules/.package-lock.json -nt $1/package-lock.json ]] && return
  announce "Installing the npm packages of $1"
  npm ci --prefix "$1" --no-audit --no-fund --loglevel=error
}

need_web_tools() {
  need "${web_packages[@]}"
  need_node_modules web
  need_emscripten
}

# Runs clang-tidy on web/native, against Emscripten's headers.
tidy_web_native() {
  local sysroot flags status=0
  sysroot=$(em++ --cflags | grep -o -- '--sysroot=[^ ]*')
  flags=(--target=wasm32-unknown-emscripten "$sysroot" -Xclang -iwithsysroot/include/compat -std=c++20 -msimd128 -w
    -DTUMBLE_DIMENSIONS=3 -DTUMBLE_WANTS_WASM -Iinclude -Isrc -Iio/include -Iio/src -Iweb/native)
  # The loader is compiled with exceptions, and the rest without.
  clang-tidy-19 --quiet web/native/{scene,files}.cpp web/native/import/*.cpp -- "${flags[@]}" || status=1
  find web/native -maxdepth 1 -name '*.cpp' ! -name scene.cpp ! -name files.cpp -print0 |
    xargs -0 -P "$CMAKE_BUILD_PARALLEL_LEVEL" -I{} clang-tidy-19 --quiet {} -- "${flags[@]}" -fno-exceptions || status=1
  return "$status"
}
