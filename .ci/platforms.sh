# The jobs of ./task that build for other platforms. Each compiles the whole product again.
# shellcheck shell=bash disable=SC2154 # the variables are those of ./task

# The compiler and glibc 2.28 are conda-forge's. The dependencies are Debian's headers and archives.
job_wheel() {
  need_packages "${product_packages[@]}" binutils git
  local machine subdir version python
  machine=$(uname -m)
  subdir=linux-${machine/x86_64/64}
  need_conda manylinux "gxx_impl_$subdir=14" "sysroot_$subdir=2.28" auditwheel patchelf
  local compiler=$tools/manylinux/bin/$machine-conda-linux-gnu
  for version in "${@:-3.13}"; do
    need_conda "python-$version" "python=$version" "${wheel_tools[@]}"
    python=$tools/python-$version/bin/python
    rm -rf "$root"/build/manylinux{,-plain}
    CC=$compiler-gcc CXX=$compiler-g++ CXXFLAGS="-idirafter /usr/include" LDFLAGS=-static-libgcc \
      "$python" -m pip wheel "$root" --no-build-isolation --no-index -Cbuild-dir=build/manylinux \
      -Ccmake.define.CMAKE_LIBRARY_ARCHITECTURE="$machine-linux-gnu" -w "$root/build/manylinux-plain"
    PATH=$tools/manylinux/bin:$PATH auditwheel repair --plat "manylinux_2_28_$machine" --only-plat \
      -w "$root/dist" "$root"/build/manylinux-plain/*.whl
    try env PYTHONPATH="$root/tests/support" SCHEMACHECK_BUILD_DIR="$root/build/manylinux" \
      SCHEMACHECK_PYTHON="$python" SCHEMACHECK_WHEEL="$(echo "$root"/dist/*-cp"${version/./}"-*.whl)" \
      "$python" "$root/tests/install/test_wheel.py"
  done
}

# private_apt FOLDER ARGUMENT... runs apt-get there with lists of its own, and so installs nothing.
private_apt() {
  mkdir -p "$1/lists/partial"
  (cd "$1" && apt-get -qq -o Dir::State::Lists="$1/lists" -o Dir::Cache="$1" \
    -o APT::Sandbox::User="$(id -un)" "${@:2}")
}

# Debian's test libraries are built for libstdc++, so these are made from its source packages.
build_test_libraries() {
  local prefix=$1 source
  local apt=(private_apt "$prefix/source" -o Dir::Etc::SourceList="$prefix/sources.list" -o Dir::Etc::SourceParts=-)
  # shellcheck disable=SC2016 # apt-get expands these
  apt-get indextargets --format 'deb-src $(REPO_URI) $(RELEASE) main' "Created-By: Packages" \
    "Origin: Debian" | sort -u >"$prefix/sources.list"
  "${apt[@]}" update
  "${apt[@]}" source fmtlib googletest rapidcheck
  for source in "$prefix"/source/{fmtlib,googletest,rapidcheck}-*/; do
    cmake -S "$source" -B "$source/build" -G Ninja --install-prefix "$prefix" --log-level=WARNING \
      -DCMAKE_POSITION_INDEPENDENT_CODE=ON -DBUILD_GMOCK=OFF -DFMT_DOC=OFF -DFMT_TEST=OFF
    cmake --build "$source/build" --parallel "$cores" --target install
  done
}

job_libcxx() {
  need_packages "${test_packages[@]}" dpkg-dev
  need_conda libcxx clangxx=20 libcxx-devel=20
  local clang=$tools/libcxx libraries=$tools/libcxx-libraries
  export CC=$clang/bin/clang CXX=$clang/bin/clang++ CMAKE_PREFIX_PATH=$libraries
  export CFLAGS="--no-default-config --sysroot=/ --gcc-toolchain=/usr"
  export CXXFLAGS="$CFLAGS -stdlib=libc++ -Wl,-rpath,$clang/lib -L$clang/lib -Qunused-arguments"
  if [[ ! -f $libraries/done ]]; then
    rm -rf "$libraries" && mkdir -p "$libraries"
    build_test_libraries "$libraries"
    touch "$libraries/done"
  fi
  try build libcxx
  # These examine how libstdc++ is embedded, or need the optimised build's speed or stack.
  run_tests libcxx --exclude-regex '^(peer|package|limits)[.]|[.](boundary|binary|stack)$' "$@"
}

job_aarch64() {
  need_packages "${test_packages[@]}" g++-aarch64-linux-gnu qemu-user
  local archive
  export SCHEMACHECK_ARM_ROOT=$tools/arm64
  if [[ ! -f $SCHEMACHECK_ARM_ROOT/done ]]; then
    local apt=(private_apt "$SCHEMACHECK_ARM_ROOT" -o APT::Architecture=arm64 -o APT::Architectures=arm64)
    "${apt[@]}" update
    "${apt[@]}" download libfmt{9,-dev} libgtest-dev libgmock-dev librapidcheck-dev libyaml-dev \
      libutf8proc-dev libboost1.74-dev libtomlplusplus{3,-dev}
    for archive in "$SCHEMACHECK_ARM_ROOT"/*.deb; do dpkg-deb -x "$archive" "$SCHEMACHECK_ARM_ROOT"; done
    touch "$SCHEMACHECK_ARM_ROOT/done"
  fi
  try build aarch64
  run_tests aarch64 --label-regex unit "$@"
}
