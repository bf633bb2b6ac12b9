#!/usr/bin/env bash
# Builds what is missing into bin/hearth, tuned for this CPU, and runs it.
#   ./run.sh [ARGS]        runs hearth with ARGS
#   ./run.sh test [ARGS]   runs every test, or `go test ARGS`, with the same tuning
#   ./run.sh lint          runs `go vet` and golangci-lint, without compiling llama.cpp again
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)

have() { command -v "$1" >/dev/null 2>&1; }

# missing WHAT APT DNF PACMAN MACOS names the command that installs WHAT here, and exits.
missing() {
	local how="your system's package manager"
	if have apt-get; then how=$2
	elif have dnf; then how=$3
	elif have pacman; then how=$4
	elif [[ $OSTYPE == darwin* ]]; then how=$5
	fi
	echo "Hearth needs $1. Install it with: $how" >&2
	exit 1
}

# Go 1.21 and later fetch the toolchain that go.mod asks for.
if ! have go || [[ $(go env GOVERSION) =~ ^go1\.([0-9]|1[0-9]|20)([^0-9]|$) ]]; then
	missing "Go 1.21 or later (https://go.dev/dl)" "sudo snap install go --classic" "sudo dnf install golang" "sudo pacman -S go" "brew install go"
fi
for compiler in "$(go env CC)" "$(go env CXX)"; do
	have "${compiler%% *}" || missing "a C and C++ compiler ($compiler)" \
		"sudo apt-get install build-essential" "sudo dnf install gcc gcc-c++" "sudo pacman -S base-devel" "xcode-select --install"
done

# llama.cpp is scalar, and ten times slower, without these. -w: its warnings are not ours to fix.
flags="-O3 -w -march=native"
case $HOSTTYPE in arm64 | aarch64) flags="-O3 -w -mcpu=native" ;; esac
export CGO_ENABLED=1 CGO_CPPFLAGS="-DGGML_USE_CPU_REPACK"
if [[ $OSTYPE != darwin* ]]; then # Apple's compiler has no OpenMP; ggml then uses its own threads
	flags+=" -fopenmp"
	export CGO_CPPFLAGS+=" -DGGML_USE_OPENMP" CGO_LDFLAGS="-fopenmp"
fi
export CGO_CFLAGS=$flags CGO_CXXFLAGS=$flags

[[ -x $root/bin/hearth ]] || echo "Building Hearth. The first build compiles llama.cpp and takes a few minutes." >&2
go build -C "$root" -o bin/hearth ./cmd/hearth

if [[ ${1-} == lint ]]; then
	cd "$root"
	go vet ./...
	exec golangci-lint run
fi
if [[ ${1-} == test ]]; then
	shift
	"$root/bin/hearth" models pull test embedder
	cd "$root"
	# One package at a time: two engines that share cores spend their time waiting for each other.
	(($# == 0)) || exec go test -p 1 "$@"
	engines=(hearth/cmd/hearth hearth/inference/llama) failed=0
	go test -p 1 "${engines[@]}" || failed=1
	go list ./... | grep -vxF "$(printf '%s\n' "${engines[@]}")" | xargs go test || failed=1
	exit $failed
fi
if have nvidia-smi && [[ ${1-} != kernels && " $* " != *" --offline "* ]]; then
	"$root/bin/hearth" kernels --auto || echo "Going on with the CPU; \`./run.sh kernels\` tries again." >&2
fi
exec "$root/bin/hearth" "$@"
