# The jobs of ./task that build for other platforms. Each compiles the whole product again.
# shellcheck shell=bash disable=SC2154 # the variables are those of ./task

# The compiler and glibc 2.28 are conda-forge's. The dependencies are Debian's headers and archives.
job_wheel() {
  need_packages "${product_packages[@]}" binutils git
  local machine subdir version python tags
  machine=$(uname -m)
  subdir=linux-${machine/x86_64/64}
  need_conda manylinux "gxx_impl_$subdir=14" "sysroot_$subdir=2.28" auditwheel patchelf
  local compiler=$tools/manylinux/bin/$machine-conda-linux-gnu
  # conda adds its own folder to every program's search path. GCC's built-in specs do not.
  "$compiler-g++" -dumpspecs >"$tools/manylinux/plain.specs"
  export LDFLAGS="-static-libgcc -specs=$tools/manylinux/plain.specs"
  for version in "${@:-3.13}"; do
    need_conda "python-$version" "python=$version" "${wheel_tools[@]}"
    python=$tools/python-$version/bin/python
    rm -rf "$root"/build/manylinux{,-plain}
    CC=$compiler-gcc CXX=$compiler-g++ CXXFLAGS="-idirafter /usr/include" \
      "$python" -m pip wheel "$root" --no-build-isolation --no-index -Cbuild-dir=build/manylinux \
      -Ccmake.define.CMAKE_LIBRARY_ARCHITECTURE="$machine-linux-gnu" -w "$root/build/manylinux-plain"
    PATH=$tools/manylinux/bin:$PATH auditwheel repair --plat "manylinux_2_28_$machine" --only-plat \
      -w "$root/dist" "$root"/build/manylinux-plain/*.whl
    tags=$(basename "$root"/build/manylinux-plain/*.whl "-linux_$machine.whl")
    try env PYTHONPATH="$root/tests/support" SCHEMACHECK_BUILD_DIR="$root/build/manylinux" \
      SCHEMACHECK_PYTHON="$python" SCHEMACHECK_WHEEL="$(echo "$root/dist/$tags"-*.whl)" \
      "$python" "$root/tests/install/test_wheel.py"
  done
}

# Debian's libraries are built for libstdc++. So fmt is header-only here, GoogleTest is built from its
# source, and the test files that use RapidCheck are left out.
job_libcxx() {
  need_packages "${test_packages[@]}" googletest
  need_conda libcxx clangxx=20 libcxx-devel=20
  local clang=$tools/libcxx googletest=$root/build/libcxx-googletest
  export CC=$clang/bin/clang CXX=$clang/bin/clang++ CMAKE_PREFIX_PATH=$googletest/installed
  export CFLAGS="--no-default-config --sysroot=/ --gcc-toolchain=/usr"
  export CXXFLAGS="$CFLAGS -stdlib=libc++ -L$clang/lib -Wl,-rpath,$clang/lib -Qunused-arguments"
  CXXFLAGS+=" -DFMT_HEADER_ONLY=1 -DBOOST_NO_CXX98_FUNCTION_BASE" # Boost 1.74 is older than libc++ 20
  cmake -S /usr/src/googletest -B "$googletest" -G Ninja --install-prefix "$CMAKE_PREFIX_PATH" \
    -DBUILD_GMOCK=OFF >/dev/null
  cmake --build "$googletest" --parallel "$cores" --target install >/dev/null
  try build libcxx
  # These need PyTorch, an optimised build or the embedded libstdc++.
  run_tests libcxx --exclude-regex '^(peer|package|limits)[.]|[.](boundary|binary|stack)$' "$@"
}

# Unpacks Debian's arm64 libraries in a folder, with package lists of its own, and installs nothing.
fetch_arm_libraries() {
  local archive apt=(apt-get -qq -o Dir::State::Lists="$1/lists" -o Dir::Cache="$1"
    -o APT::Sandbox::User="$(id -un)" -o APT::Architecture=arm64 -o APT::Architectures=arm64)
  mkdir -p "$1/lists/partial"
  cd "$1" || return
  "${apt[@]}" update
  "${apt[@]}" download libfmt{9,-dev} libgtest-dev libgmock-dev librapidcheck-dev libyaml-dev \
    libutf8proc-dev libboost1.74-dev libtomlplusplus{3,-dev}
  for archive in *.deb; do dpkg-deb -x "$archive" .; done
  touch complete
}

job_aarch64() {
  need_packages "${test_packages[@]}" g++-aarch64-linux-gnu qemu-user
  export SCHEMACHECK_ARM_ROOT=$tools/arm64
  [[ -f $SCHEMACHECK_ARM_ROOT/complete ]] || fetch_arm_libraries "$SCHEMACHECK_ARM_ROOT"
  try build aarch64
  run_tests aarch64 --label-regex unit "$@"
}
