#include "simulator/host/log.h"

#include <doctest/doctest.h>

#include <string>

using dpucheck::simulator::textOfLog;
using namespace std::string_literals;

TEST_CASE("a log's entries are printed as printf would") {
    CHECK(textOfLog("%s%5d%c\0n =\0\xfe\xff\xff\xff!"s) == "n =   -2!");
    CHECK(textOfLog("%lx\0\1\0\0\0\2\0\0\0\0\0\0\0%.1f\0\0\0\0\0\0\0\xf8\x3f"s) == "2000000011.5");
}

TEST_CASE("a conversion that the DPU has cut at its length modifier") {
    CHECK(textOfLog("%h%s%d\0\xfe\xff\0\0d, \0\7\0\0\0"s) == "-2, 7");
    CHECK(textOfLog("%3h%s\0\1\1\0\0hu!\0"s) == "  1!");
    CHECK(textOfLog("%j%s\0\xff\0\0\0x\0"s) == "ff");
}

TEST_CASE("a damaged log is text all the same") {
    CHECK(textOfLog("%n%s\0AAAAend"s) == "%nend");
    CHECK(textOfLog("%99999999999d\0\1"s).size() == 999);
    CHECK(textOfLog("%"s) == "%");
}
