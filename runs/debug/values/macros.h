#pragma once

#include "adapters/source/syntax/directives.h"
#include "check/program_finder.h"

namespace dpucheck::debug {

/// The macros of a program's own sources and headers. The executable does not record the compiler's `-D`, so a macro
/// that those could have changed is not known.
class Macros {
public:
    explicit Macros(const check::Executable& executable);

    /// With those that are known replaced. Throws Error if that has no end.
    std::string expand(std::string_view text) const;
    /// Why a macro is not known; empty if there is none of that name.
    std::string doubtAbout(std::string_view name) const;
    /// The type that it stands for, by a variable that was declared with it. Null if there is none.
    const engine::Type* typeBehind(std::string_view name) const;

private:
    struct Definition : adapters::Definitions::OfMacro {
        const adapters::ProgramSources::Unit* unit = nullptr;
    };

    const adapters::SourceFile::Macro* known(std::string_view name) const;
    std::string withClearCasts(std::string_view text) const;
    std::string expand(std::string_view text, std::vector<std::string_view>& open, std::size_t& budget) const;

    const check::Executable& executable_;
    std::map<std::string, adapters::ProgramSources::Unit> units_;
    std::map<std::string_view, std::vector<Definition>> definitions_;
};

} // namespace dpucheck::debug
