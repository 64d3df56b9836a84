// Input: C text. It stands for each source of an executable, and findings are placed on it from every instruction.

#include "adapters/elf/program_reader.h"
#include "adapters/source/program_sources.h"
#include "adapters/source/syntax/expression.h"
#include "adapters/source/syntax/source_file.h"

using namespace dpucheck;

namespace {

/// A file that does not fit the executable is not parsed for placement, so its tokens are also tried directly.
void widenEveryToken(const adapters::SourceFile& file) {
    using enum adapters::Focus;
    for (std::size_t offset = 0; offset < file.code().size(); ++offset)
        if (const adapters::Node* token = file.tokenAt(offset))
            for (const adapters::Focus focus : {Any, Read, Write, Call, Use})
                if (const adapters::Node* expression = adapters::expressionAt(*token, focus)) {
                    adapters::rootOf(*expression);
                    file.text(adapters::statementOf(*expression).extent);
                }
}

} // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    static const auto program = adapters::readProgram(TEST_DATA "/gating/histogram/program.elf");
    static const adapters::ProjectFiles project(TEST_DATA "/formats");
    const auto file = std::make_shared<const adapters::SourceFile>(std::string(data, data + size));
    widenEveryToken(*file);
    adapters::ignoreCommentsIn(*file);

    const auto kept = std::make_shared<adapters::KeptSources>();
    for (const std::string& name : program->files)
        (*kept)[name] = {.name = name, .file = file};
    const adapters::SourceTree tree(project, {});
    const adapters::ProgramSources sources(tree, *program, "program.elf", kept);
    sources.evidence();
    for (std::size_t pc = size % 4; pc < program->code.size(); pc += 4) {
        sources.place({.program = program.get(), .place = {.calls = {static_cast<dpu::Pc>(pc)}}});
    }
    return 0;
}
