# shellcheck shell=bash
# Installs what is missing, on Debian 12 and Ubuntu 24.04. Where nothing is missing, it does not touch the network.

export PKA_DEPS="${PKA_DEPS:-$HOME/.cache/pka/deps}"
# The environments that may be made below. What the system has comes before conda-forge's compilers.
export PATH="$PKA_DEPS/venv/bin:$PATH:$PKA_DEPS/llvm/bin"

note() { printf 'pka: %s\n' "$*" >&2; }

as_root() {
  if ((EUID == 0)); then
    "$@"
  elif command -v sudo >/dev/null; then
    sudo "$@"
  else
    note "without root or sudo, ask an administrator to run: $*"
    return 1
  fi
}

# Prints those of the packages that are not installed.
apt_missing() {
  local package
  for package; do
    [[ $(dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null) == installed* ]] || echo "$package"
  done
}

apt_update_once() {
  [[ -v apt_is_updated ]] && return
  apt_is_updated=1
  # One broken third-party source is no reason to stop: the install says whether it mattered.
  as_root apt-get update -qq || note "apt-get update failed; going on with the package lists that are there"
}

apt_install() {
  if ! command -v apt-get >/dev/null; then
    note "no apt here, so these packages' counterparts must be installed already: $*"
    return
  fi
  local missing
  mapfile -t missing < <(apt_missing "$@")
  ((${#missing[@]})) || return 0
  note "installing ${missing[*]}"
  apt_update_once
  as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "${missing[@]}" >/dev/null
}

# Installs the packages if apt offers them all, and otherwise fails quietly. CI insists on them.
apt_install_if_offered() {
  command -v apt-get >/dev/null || return 1
  local missing
  mapfile -t missing < <(apt_missing "$@")
  ((${#missing[@]})) || return 0
  apt_update_once
  apt-get install --simulate "${missing[@]}" >/dev/null 2>&1 && apt_install "${missing[@]}"
}

# apt_unpack ARCHITECTURE PACKAGE...: unpacks another architecture's packages into $PKA_DEPS/ARCHITECTURE. apt works on
# lists of its own for this, so the system does not get that architecture.
apt_unpack() {
  local architecture=$1 root="$PKA_DEPS/$1" work file
  shift
  [[ -f $root/packages && $(<"$root/packages") == "$*" ]] && return
  note "unpacking $* for $architecture into $root"
  work=$(mktemp -d)
  mkdir -p "$work/lists/partial" "$root"
  local options=(-qq -o "APT::Architectures=$architecture" -o "APT::Architecture=$architecture" -o APT::Sandbox::User=root
    -o "Dir::State::Lists=$work/lists" -o Dir::State::status=/dev/null -o "Dir::Cache=$work")
  apt-get "${options[@]}" update || note "apt-get update failed; going on with the package lists that it got"
  (cd "$work" && apt-get "${options[@]}" download "$@")
  for file in "$work"/*.deb; do dpkg-deb --extract "$file" "$root"; done
  find "$root" -type l -lname '/*' | while read -r file; do ln -sfnr "$root$(readlink "$file")" "$file"; done
  rm -r "$work"
  echo "$*" >"$root/packages"
}

# Goes on without something that only part of the work needs. CI does not, as it would test less without a word.
do_without() {
  note "$1"
  [[ ${CI:-} != true ]]
}

# conda_environment NAME PURPOSE SPEC...: makes $PKA_DEPS/NAME from conda-forge, unless it holds those specs already.
conda_environment() {
  local prefix="$PKA_DEPS/$1" purpose=$2 tool log
  shift 2
  conda_has "$prefix" "$@" && return
  if ! tool=$(command -v micromamba || command -v "${MAMBA_EXE:-mamba}" || command -v "${CONDA_EXE:-conda}"); then
    do_without "for $purpose, install micromamba (https://mamba.readthedocs.io) or conda, and run this again"
    return
  fi
  note "installing $* from conda-forge into $prefix"
  local verb=create
  [[ -d $prefix/conda-meta ]] && verb=install
  log=$("$tool" "$verb" --yes --prefix "$prefix" --override-channels --channel conda-forge "$@" 2>&1) && return
  tail -n 15 <<<"$log" >&2
  do_without "conda-forge did not provide $purpose"
}

conda_has() {
  local prefix=$1 spec
  shift
  for spec; do
    [[ $spec == *=* ]] || spec+='=[0-9]'
    compgen -G "$prefix/conda-meta/${spec/=/-}*.json" >/dev/null || return 1
  done
}

# pip_install REQUIREMENT...: into a virtual environment of pka's own.
pip_install() {
  local venv="$PKA_DEPS/venv"
  "$venv/bin/python" -m pip install --quiet --no-index "$@" 2>/dev/null && return
  note "installing $* from PyPI into $venv"
  "$venv/bin/python" -m pip --version >/dev/null 2>&1 || python3 -m venv --clear "$venv"
  "$venv/bin/python" -m pip install --quiet "$@"
}
