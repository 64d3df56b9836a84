#include "adapters/source/evidence/rounding.h"
#include "adapters/source/syntax/expression.h"

#include <doctest/doctest.h>

using namespace dpucheck;

namespace {

/// Of the DMA in `body`. With an `argument`, its function is inlined into a caller that gives that for `n`.
unsigned roundedBits(const std::string& body, const std::string& argument = "") {
    const adapters::SourceFile file("#define BLOCK 64\n#define PADDED ((total + 7) & ~7)\nvoid f(int m, int n) {\n" +
                                    body + "\n}\nvoid g(int k) {\nf(0, " + argument + " );\n}\n");
    engine::Program program;
    program.globals = {{{"total"}}, {{"arguments"}}};
    const auto callOf = [&](std::string_view start) { return file.tokenAt(file.code().find(start))->parent; };
    const adapters::Node *dma = callOf("mram_read(from"), *call = callOf("f(0");
    const adapters::FunctionNames inner(file, *adapters::functionOf(*dma), program),
        outer(file, *adapters::functionOf(*call), program);
    const std::array<adapters::CallInSource, 2> calls{{{&inner, dma}, {&outer, call}}};
    return adapters::roundedBitsOfLength(std::span(calls).first(argument.empty() ? 1 : 2));
}

unsigned roundedBitsOf(const std::string& length) {
    return roundedBits("mram_read(from, to, " + length + ");");
}

} // namespace

TEST_CASE("every way to round a length clears its three low bits") {
    for (const std::string length : {"(n + 7) & ~7",
                                     "n & ~7u",
                                     "n & 0xfffffff8",
                                     "n & -8",
                                     "(n + 7) / 8 * 8",
                                     "8 * (n >> 3)",
                                     "n >> 3 << 3",
                                     "n - n % 8",
                                     "n + (-n & 7)",
                                     "((n - 1) | 7) + 1",
                                     "ALIGN(n, 8)",
                                     "align(n)",
                                     "PADDED",
                                     "FROM_A_HEADER",
                                     "m ? BLOCK : (n + 7) & ~7",
                                     "((n + 1) & ~1) * sizeof(uint32_t)",
                                     "(n + m - 1) / m * m",
                                     "n & ~(m - 1)",
                                     "MIN(n & ~7, BLOCK)",
                                     "(uint32_t)((n & ~7) + 16)",
                                     "n / 2 * sizeof(struct pair)"})
        CHECK_MESSAGE(roundedBitsOf(length) == 3, length);
    for (const std::string before :
         {"int size = (n + 7) & ~7;", "int size = n + 7; size &= ~7;", "int size = n; ROUND(size);",
          "int size = n; if (size % 8) size += 8 - size % 8;", "int size = n; round_up(&size);",
          "int size = n; size >>= 3; size <<= 3;", "int words = (n + 7) / 8, size = words * 8;",
          "struct job job = {n & ~7}; int size = job.size;"})
        CHECK_MESSAGE(roundedBits(before + "mram_read(from, to, size);") == 3, before);
    CHECK(roundedBits("mram_read(from, to, n);", "(k + 7) & ~7") == 3);
}

TEST_CASE("the bits of a length that nothing clears count") {
    for (const std::string length :
         {"n", "n * sizeof(uint32_t)", "total - n", "MIN(n, BLOCK) * 4", "arguments.size", "n / 2"})
        CHECK_MESSAGE(roundedBitsOf(length) == 0, length);
    CHECK(roundedBitsOf("(n + 3) & ~3u") == 2);
    CHECK(roundedBitsOf("total / NR_TASKLETS * sizeof(int32_t)") == 2);
    CHECK(roundedBits("mram_read(from, to, n);", "k + 1") == 0);
    CHECK(roundedBits("struct head head; mram_read(all, &head, 8); mram_read(from, to, head.size);") == 0);
}
