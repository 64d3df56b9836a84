#include "simulator/host/log.h"

#include <doctest/doctest.h>

#include <string>

using dpucheck::simulator::textOfLog;
using namespace std::string_literals;

TEST_CASE("a log's entries are printed as printf would") {
    CHECK(textOfLog("%s%5d%c\0n =\0\xfe\xff\xff\xff!"s) == "n =   -2!");
    CHECK(textOfLog("%lx\0\1\0\0\0\2\0\0\0\0\0\0\0%.1f\0\0\0\0\0\0\0\xf8\x3f"s) == "2000000011.5");
}

TEST_CASE("a damaged log is text all the same") {
    CHECK(textOfLog("%n%s\0AAAAend"s) == "%nend");
    CHECK(textOfLog("%99999999999d\0\1"s).size() == 999);
    CHECK(textOfLog("%"s) == "%");
}
