# shellcheck shell=bash
# Sourced by the other scripts: moves to the top of the checkout, and installs and builds on request.

cd "$(dirname "${BASH_SOURCE[0]}")/.." || exit

build_folder=build
build_packages=(g++ cmake ninja-build pkg-config nlohmann-json3-dev libasio-dev libyaml-cpp-dev libtree-sitter-dev
    doctest-dev libdw-dev libelf-dev libcli11-dev libdtl-dev libbz2-dev libzstd-dev liblzma-dev zlib1g-dev libxxhash-dev)
test_packages=(lcov time python3-pytest python3-pytest-xdist python3-jsonschema python3-yaml flake8 shellcheck clang-format clang-tidy
    clang libclang-rt-dev zstd xz-utils fonts-dejavu-core)
# Debian's npm conflicts with the Node.js of other installers, which bring their own.
command -v npm >/dev/null || build_packages+=(npm ca-certificates)
# Ubuntu's Chromium is a snap, which goes by either name.
command -v chromium >/dev/null || command -v chromium-browser >/dev/null || test_packages+=(chromium)
command -v nvim >/dev/null || test_packages+=(neovim)
code_server_version=4.114.0

install_missing() {
    if ! command -v dpkg-query >/dev/null; then
        echo "This is not Debian or Ubuntu, so nothing is installed. The equivalents of these are needed: $*" >&2
        return
    fi
    local package missing=() as_root=()
    for package in "$@"; do
        [[ $(dpkg-query --show --showformat='${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] ||
            missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    if ((EUID != 0)); then
        if ! command -v sudo >/dev/null; then
            echo "Packages are missing and there is no sudo. As root, run: apt-get install ${missing[*]}" >&2
            return 1
        fi
        as_root=(sudo)
    fi
    echo "Installing ${missing[*]}" >&2
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}"
}

install_for_build() {
    install_missing "${build_packages[@]}"
}

# VS Code for the editor tests. Debian has no package of it. Without micromamba it sets without_vscode, and fails in CI.
install_code_server() {
    local folder=$PWD/.deps/code-server
    compgen -G ".deps/code-server/conda-meta/code-server-$code_server_version-*.json" >/dev/null && return
    command -v micromamba >/dev/null || install_missing micromamba || true
    if ! command -v micromamba >/dev/null; then
        echo "The VS Code test needs code-server from conda-forge, but micromamba is not on PATH and apt could not" \
            "install it." >&2
        [[ ${CI:-} == true ]] && return 1
        # shellcheck disable=SC2034 # For the caller.
        without_vscode=true
        return
    fi
    echo "Installing code-server $code_server_version" >&2
    rm -rf "$folder"
    micromamba create --yes --quiet --prefix "$folder" --override-channels -c conda-forge "code-server=$code_server_version"
}

install_for_tests() {
    install_missing "${build_packages[@]}" "${test_packages[@]}"
}

# configure [CMAKE_OPTION...]
configure() {
    local launcher
    launcher=$(command -v ccache || true)
    cmake -S . -B "$build_folder" -G Ninja --log-level=WARNING -DCMAKE_BUILD_TYPE=Release \
        -DCMAKE_CXX_COMPILER_LAUNCHER="$launcher" "$@"
}

# compile TARGET...
compile() {
    cmake --build "$build_folder" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}" --target "$@"
}
