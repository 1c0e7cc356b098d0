# C, C++ and the tools that look into binaries.

cc, c++, gcc, g++, clang, clang++, gfortran, nvcc, emcc, as, ld, nasm:
  effect: run
  options:
    -o: writes
  examples:
    gcc -Wall -o build/app main.c: [edit, run]
    cc -o /usr/local/bin/app main.c: [run, outside]

cmake:
  effect: run
  options:
    -B: writes
    -S, -G, -D, --preset, --config, --build, -j: text
    -t, --target: { value: task, when: { "install*, uninstall": system } }
    --install: system
    -E: unknown
    -P: script
  examples:
    cmake --build build -j 8: run
    cmake --install build: [run, system]

meson:
  effect: run
  commands: { install: system, wrap: install }

ctest, cppcheck, clang-tidy, cpplint, gcov, gcovr, lcov, genhtml, doxygen, autoreconf, autoconf, automake: run
clang-format:
  effect: read
  operands: reads
  options: { -i: { operands: writes } }
c++filt, addr2line, pkg-config, llvm-config: read
valgrind: { operands: [command] }

conan, vcpkg:
  commands:
    install: install
    build, create: run
    list, search: fetch
    upload: ship
    remove: destroy
