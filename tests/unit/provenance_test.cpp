#include "engine/pointers/provenance.h"

#include <doctest/doctest.h>

using namespace dpucheck;

TEST_CASE("when an access that has left a variable is held against it") {
    using engine::Type, engine::Verdict, engine::Basis;
    const Type number{.kind = Type::Kind::Signed, .size = 4};
    const Type pointer{.kind = Type::Kind::Pointer, .size = 4, .target = &number};
    const Type numbers{.kind = Type::Kind::Array, .size = 16, .element = &number};
    const Type pointers{.kind = Type::Kind::Array, .size = 16, .element = &pointer};

    struct Row {
        Verdict verdict;
        Basis basis;
        const Type* type;
        /// For an access far before, just before, across the end of, just after and far after the variable.
        std::string_view believed;
    };
    const Row table[] = {
        {Verdict::Named, Basis::Start, &pointers, "yyyyy"},
        {Verdict::Named, Basis::Zero, &pointers, "yyyyy"},
        {Verdict::Named, Basis::Interior, &numbers, "yyyyy"},
        {Verdict::Named, Basis::Interior, &pointers, "-yyy-"},
        {Verdict::NamedAtAnchor, Basis::Start, &numbers, "yyyyy"},
        {Verdict::NamedAtAnchor, Basis::Start, &pointer, "-yyy-"},
        {Verdict::NamedAtAnchor, Basis::Zero, &numbers, "-yyy-"},
        {Verdict::NamedAtAnchor, Basis::Interior, &numbers, "-----"},
        {Verdict::Plausible, Basis::Start, &numbers, "--yy-"},
        {Verdict::Plausible, Basis::Start, &number, "--y--"},
        {Verdict::Plausible, Basis::Zero, &numbers, "-----"},
        {Verdict::Plausible, Basis::Interior, &numbers, "-----"},
        {Verdict::Refuted, Basis::Start, &numbers, "-----"},
    };
    for (const Row& row : table) {
        const engine::Variable variable{.name = "v", .type = row.type, .size = row.type->size};
        const dpu::Span own = dpu::spanOf(dpu::Space::Wram, 1000, variable.size);
        std::string believed;
        for (const std::int64_t at : {own.begin - 500, own.begin - 4, own.end - 2, own.end, own.end + 500})
            believed += isBelieved(row.verdict, row.basis, variable, own, dpu::spanOf(own.space, at, 4)) ? 'y' : '-';
        CHECK_MESSAGE(believed == row.believed, "row ", &row - table);
    }
}
