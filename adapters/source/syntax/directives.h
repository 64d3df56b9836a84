#pragma once
// What a C file includes and defines, as far as that can be told without the compiler's command line.

#include "adapters/source/syntax/source_file.h"

namespace dpucheck::adapters {

/// Its views, and those below, are of the file.
struct Directive {
    std::uint32_t line = 0;
    Extent extent;
    std::vector<std::string_view> words; ///< At least one.
};

struct Definitions {
    struct OfMacro {
        std::string_view name;
        SourceFile::Macro macro;
        std::uint32_t line = 0;
        bool isConditional = false; ///< An include guard does not count.
        bool isDefault = false;     ///< A condition around it asks about the macro itself, or it is an `#undef`.
    };
    struct Include {
        std::string_view name;
        bool isConditional = false;
    };

    std::vector<OfMacro> macros;
    std::vector<Include> includes; ///< Those in quotes.
};

std::vector<Directive> directivesIn(const SourceFile& file);
SourceFile::Macro macroOf(const SourceFile& file, const Directive& definition);
Definitions definitionsIn(const SourceFile& file);

} // namespace dpucheck::adapters
