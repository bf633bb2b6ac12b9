#!/usr/bin/env bash
# Builds dist/hearth-VERSION-SYSTEM-amd64 archives, which run with no compiler.
#   ./release.sh [linux] [windows]
# It runs on x86-64 Linux, and needs Go, g++, cmake, zip and, for Windows, MinGW-w64 with POSIX threads.
set -euo pipefail
cd "$(dirname "$0")"
(($#)) || set -- linux windows

version=$(git describe --tags --always --dirty)
work=$PWD/dist/work # kept, so that the next release compiles only what has changed
go mod download github.com/ollama/ollama
ollama=$(go list -m -f '{{.Dir}}' github.com/ollama/ollama)

# kernels DIR builds ggml's CPU backend for each generation of x86. The engine loads the best that the CPU runs.
kernels() {
	local flags="-w -ffile-prefix-map=$ollama=." link="-s -static-libgcc -static-libstdc++" options=()
	if [[ $GOOS == windows ]]; then
		# GCC spills AVX registers to a stack that Windows has not aligned.
		flags+=" -Wa,-muse-unaligned-vector-move" link+=" -static -Wl,--exclude-libs=libgcc_eh.a:libpthread.a:libwinpthread.a"
		# Ollama's rules for installing, which are not needed, refuse a cross-build.
		mkdir -p "$work" && printf 'function(install)\nendfunction()\n' >"$work/no-install.cmake"
		options=(-DCMAKE_SYSTEM_NAME=Windows -DCMAKE_SYSTEM_PROCESSOR=x86_64 -DCMAKE_PROJECT_INCLUDE="$work/no-install.cmake")
	fi
	cmake -S "$ollama" -B "$work/$GOOS" "${options[@]}" --log-level=WARNING \
		-DCMAKE_{C,CXX}_FLAGS="$flags" -DCMAKE_{SHARED,MODULE}_LINKER_FLAGS="$link" \
		-DGGML_CPU_REPACK=ON -DCMAKE_BUILD_WITH_INSTALL_RPATH=ON -DCMAKE_INSTALL_RPATH="\$ORIGIN" \
		-DCMAKE_CUDA_COMPILER=NOTFOUND -DCMAKE_HIP_COMPILER=NOTFOUND -DCMAKE_DISABLE_FIND_PACKAGE_Vulkan=ON
	cmake --build "$work/$GOOS" --parallel "$(nproc)" --target ggml-cpu-{sse42,sandybridge,haswell,alderlake,skylakex,icelake} >/dev/null
	mkdir -p "$1"
	if [[ $GOOS == windows ]]; then
		cp "$work"/windows/lib/ollama/*ggml-base.dll "$1"
		for library in "$work"/windows/lib/ollama/*ggml-cpu-*.dll; do
			cp "$library" "$1/ggml-cpu-${library##*-}" # ggml looks for them without MinGW's "lib"
		done
	else
		cp "$work"/linux/lib/ollama/libggml-{base.so.0,cpu-*.so} "$1"
	fi
}

# licences prints those of all the code that is linked in, and fails if a module has none.
licences() {
	{
		echo "Go $(go env GOROOT)"
		echo "llama.cpp $ollama/llama/llama.cpp"
		echo "ggml $ollama/ml/backend/ggml/ggml"
		go list -deps -f '{{with .Module}}{{if not .Main}}{{.Path}}@{{.Version}} {{.Dir}}{{end}}{{end}}' ./cmd/hearth | sort -u
	} | while read -r name dir; do
		printf '\n======== %s\n\n' "$name"
		find "$dir" -maxdepth 1 -type f -iregex '.*/\(.*licen[cs]e\|copying\|notice\)[^/]*' ! -name '*.go' -exec cat {} + | grep '' ||
			{ echo "$name has no licence file in $dir" >&2 && exit 1; }
	done
}

for system; do
	case $system in
	linux) export CC=gcc CXX=g++ && program=hearth ;;
	windows) export CC=x86_64-w64-mingw32-gcc-posix CXX=x86_64-w64-mingw32-g++-posix && program=hearth.exe ;;
	*) echo "There is no package for $system; name linux or windows." >&2 && exit 1 ;;
	esac
	export GOOS=$system GOARCH=amd64 CGO_ENABLED=1 CGO_CFLAGS="-O2 -w" CGO_CXXFLAGS="-O2 -w" CGO_CPPFLAGS="" CGO_LDFLAGS=""
	name=hearth-$version-$system-amd64
	echo "Building $name" >&2
	rm -rf "${work:?}/$name" "dist/$name".*
	kernels "$work/$name/kernels"
	go build -trimpath -ldflags "-s -X main.version=$version" -o "$work/$name/$program" ./cmd/hearth
	licences >"$work/$name/THIRD-PARTY-LICENCES.txt"
	cp -r README.md LICENSE docs "$work/$name"
	if [[ $system == windows ]]; then
		(cd "$work" && zip -qr "../$name.zip" "$name")
	else
		tar -C "$work" --owner=0 --group=0 -czf "dist/$name.tar.gz" "$name"
	fi
	rm -r "${work:?}/$name"
done
(cd dist && sha256sum hearth-"$version"-* | tee SHA256SUMS)
