# shellcheck shell=bash
# The tools of the bindings. Source it after common.sh.

# shellcheck disable=SC2154 # common.sh sets tool_cache.
python_home=$tool_cache/python-3.12
python=$python_home/bin/python
# shellcheck disable=SC2034 # The scripts use it.
binding_options=(-DTUMBLE_BUILD_C=ON -DTUMBLE_BUILD_PYTHON=ON "-DPython_EXECUTABLE=$python")

need_python_tools() {
  # Pygame comes last, so with it all the rest is there.
  [[ ! -d $python_home/lib/python3.12/site-packages/pygame ]] || return 0
  announce "Installing Python's packages in $python_home"
  local verb=create
  [[ ! -x $python ]] || verb=install
  micromamba "$verb" -y -q -p "$python_home" -c conda-forge python=3.12 nanobind=2.12 scikit-build-core pip numpy pytest mypy \
    pygame >/dev/null
}

need_dotnet() {
  conda_prefix dotnet-sdk 8 ../lib/dotnet/dotnet
  export DOTNET_ROOT=$tool_cache/dotnet-sdk-8/lib/dotnet DOTNET_CLI_TELEMETRY_OPTOUT=1 DOTNET_NOLOGO=1
  export DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1 PATH=$PATH:$DOTNET_ROOT
}
