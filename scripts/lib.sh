# shellcheck shell=bash
# What the other scripts share. They source it from the project's root.

# Tools that are fetched, rather than installed, are kept here.
cache=${XDG_CACHE_HOME:-$HOME/.cache}/bunnyroids

# conda_prefix NAME PACKAGE...: fetches the packages from conda-forge, once, and prints their folder.
conda_prefix() {
    local prefix=$cache/$1
    shift
    if [ ! -e "$prefix/complete" ]; then
        command -v micromamba >/dev/null || { echo "install micromamba, which is needed for: $*" >&2; return 1; }
        micromamba create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge "$@" >&2 || return
        touch "$prefix/complete"
    fi
    echo "$prefix"
}

# Makes the folder $scratch. On exit it is removed, and the script's background jobs are ended.
make_scratch() {
    scratch=$(mktemp -d)
    trap clean_up EXIT
}

clean_up() {
    local job
    for job in $(jobs -p); do kill "$job" 2>/dev/null || true; done
    if [ "${WINEPREFIX:-}" = "$scratch/wine" ]; then wineserver --kill || true; fi
    rm -rf "$scratch"
}

# await WHAT COMMAND...: tries the command until it succeeds, for two minutes at most.
await() {
    local what=$1 deadline=$((SECONDS + 120))
    shift
    until "$@" >/dev/null 2>&1; do
        ((SECONDS < deadline)) || { echo "gave up waiting for $what" >&2; return 1; }
        sleep 0.1
    done
}

# Sets DISPLAY to a private X server with a window manager.
start_desktop() {
    Xvfb -displayfd 3 -screen 0 1600x900x24 -nolisten tcp -noreset 3>"$scratch/display" 2>/dev/null &
    await Xvfb test -s "$scratch/display"
    DISPLAY=:$(cat "$scratch/display")
    export DISPLAY
    unset WAYLAND_DISPLAY
    openbox >/dev/null 2>&1 &
    await openbox xdotool get_num_desktops
}

# Sets WINEPREFIX to a private, empty Windows.
start_wine() {
    export WINEPREFIX=$scratch/wine WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe='
    mkdir "$WINEPREFIX"
    # The desktop and services stop with the last program, and the next one would start them again, on its own pipes.
    # This prompt waits for ever, and keeps them running.
    mkfifo "$scratch/silence"
    wine cmd /k "wineboot & echo ready" <>"$scratch/silence" >"$scratch/prompt" 2>/dev/null &
    await Wine grep -q ready "$scratch/prompt"
    # Rust's standard library needs this part of Windows 10, which Wine 8 lacks.
    local library=$WINEPREFIX/drive_c/windows/system32/bcryptprimitives.dll
    if [ ! -e "$library" ]; then
        x86_64-w64-mingw32-gcc-posix -shared -o "$library" -x c - -ladvapi32 <<'END'
#include <windows.h>
#include <ntsecapi.h>
__declspec(dllexport) BOOL WINAPI ProcessPrng(PBYTE data, SIZE_T size) { return RtlGenRandom(data, size); }
END
    fi
}

# Mesa's shim stands in for the kernel, so RADV compiles and records, and nothing runs. Installing the two would
# replace lavapipe, so they are only unpacked.
fetch_radv() {
    local folder=$cache/radv archive
    [[ ! -s $folder/driver.json ]] || return 0
    mkdir -p "$folder/lists/partial"
    # shellcheck disable=SC2016 # That is apt's variable.
    archive=$(apt-get indextargets --format '$(REPO_URI)' 'Release: bookworm' | sed -n 1p)
    echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $archive bookworm-backports main" >"$folder/backports.list"
    local apt=(apt-get -qq -o "Dir::Etc::SourceList=$folder/backports.list" -o Dir::Etc::SourceParts=-
        -o "Dir::State::Lists=$folder/lists" -o Dir::Cache::pkgcache= -o Dir::Cache::srcpkgcache=)
    "${apt[@]}" update
    (cd "$scratch" && "${apt[@]}" download -t bookworm-backports mesa-drm-shim mesa-vulkan-drivers)
    find "$scratch" -name '*.deb' -exec dpkg-deb --extract {} "$folder" \;
    jq -n --arg path "$(find "$folder" -name libvulkan_radeon.so)" \
        '{file_format_version: "1.0.0", ICD: {api_version: "1.3.0", library_path: $path}}' >"$folder/driver.json"
}

# on_radv GPU COMMAND...: runs it on AMD's driver, after fetch_radv.
on_radv() {
    AMDGPU_GPU_ID=$1 VK_ICD_FILENAMES=$cache/radv/driver.json \
        LD_PRELOAD=$(find "$cache/radv" -name libamdgpu_noop_drm_shim.so) "${@:2}"
}

# notices TARGET: the licence of every crate that is built in, and of the fonts among them. Each names its
# source too, because some crates hold no licence file, and the MPL asks for it.
notices() {
    local crate licence manifest
    cargo tree --locked --target "$1" --edges normal,no-proc-macro --prefix none --format '{p}' |
        cut -d' ' -f1,2 >"$scratch/crates"
    cargo metadata --locked --format-version 1 --filter-platform "$1" |
        jq --raw-output '.packages[] | select(.source) |
            ["\(.name) v\(.version)", .manifest_path, "\(.license) \(.repository // "")"] | @tsv' |
        while IFS=$'\t' read -r crate manifest licence; do
            grep -qxF "$crate" "$scratch/crates" || continue
            printf '\n======== %s: %s\n\n' "$crate" "$licence"
            find "$(dirname "$manifest")" -maxdepth 2 -type f \( -iname 'licen[cs]e*' -o -iname 'copying*' \
                -o -iname 'notice*' -o -path '*/fonts/*.txt' \) -print0 | sort -z | xargs -0 -r cat
        done
}

package_version() { cargo metadata --no-deps --format-version 1 | jq --raw-output '.packages[0].version'; }
