option(DPUCHECK_SANITIZE "Build with AddressSanitizer and UBSan" OFF)
option(DPUCHECK_FUZZ "Build the fuzz targets with libFuzzer and the sanitizers; needs Clang" OFF)

if(DPUCHECK_SANITIZE OR DPUCHECK_FUZZ)
    set(DPUCHECK_STATIC OFF)
    # GCC takes several times as long to optimise instrumented code, and the tests would gain less than that.
    set(CMAKE_CXX_FLAGS_RELEASE "-O0 -g1")
    add_compile_definitions(_GLIBCXX_ASSERTIONS)
    add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-fsanitize=address,undefined> -fno-sanitize-recover=all)
    add_link_options($<$<LINK_LANGUAGE:CXX>:-fsanitize=address,undefined>)
endif()
if(DPUCHECK_FUZZ)
    set(CMAKE_CXX_FLAGS_RELEASE "-O1 -g1 -fsanitize=fuzzer-no-link")
endif()
