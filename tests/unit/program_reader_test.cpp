#include "adapters/elf/program_reader.h"
#include "base/error.h"
#include "dpu/runtime/files.h"

#include <algorithm>
#include <doctest/doctest.h>
#include <fstream>
#include <random>
#include <unistd.h>

using namespace dpucheck;

namespace {
constexpr const char* kRing = TEST_DATA "/ring/program.elf";
}

TEST_CASE("an executable gives its variables, with their types and places") {
    const auto program = adapters::readProgram(kRing);
    const engine::Global* signal = program->findGlobal("signal");
    REQUIRE(signal);
    CHECK(signal->size == 96);
    CHECK(signal->declared.line == 9);
    CHECK(signal->type->element->kind == engine::Type::Kind::Unsigned);
    CHECK(program->hostVariables.overlaps({dpu::Space::Wram, signal->address, signal->address + 1}));
    CHECK_FALSE(signal->runtime);
    CHECK_FALSE(program->findGlobal("__sys_null_pointer"));

    const engine::Function* main = program->findFunction("main");
    const auto window = std::ranges::find(main->locals, "window", &engine::Local::name);
    REQUIRE(window != main->locals.end());
    CHECK(window->alwaysInFrame);
    CHECK(window->type->members.at(2).name == "next");
    CHECK(window->type->members.at(2).offset == 8);
    CHECK(program->stacks[0].size == 1024);
    CHECK(program->stacks[1].size == 0);
}

TEST_CASE("each instruction of the user's has a line") {
    const auto program = adapters::readProgram(kRing);
    CHECK(program->hasDebugInfo);
    CHECK(program->findFunction("mem_alloc")->runtime);
    CHECK(adapters::readCode(kRing).size() == program->code.size());
    const engine::Function* push = program->findFunction("ring_push");
    for (dpu::Pc pc = push->code.begin; pc < push->code.end; ++pc) {
        const engine::SourcePoint at = program->code[pc].userScope()->at;
        CHECK(program->files[at.file].ends_with("/ring.h"));
        CHECK((at.line >= 18 && at.line <= 22));
    }
}

TEST_CASE("the runtime is known by its paths and names") {
    const dpu::RuntimeFiles files("/home/app/main.c", "/home/runtime/crt0.c");
    CHECK(files.declares("/home/runtime/wait.c", "helper"));
    CHECK(files.declares("/sdk/share/upmem/include/syslib/mram.h", "helper"));
    CHECK(files.declares("/elsewhere/alloc.c", "mem_alloc"));
    CHECK_FALSE(files.declares("/home/app/lib/alloc.c", "mem_alloc"));
    CHECK_FALSE(files.declares("/home/runtime-tests/a.c", "helper"));
    CHECK_FALSE(dpu::RuntimeFiles("/home/app/main.c", "/home/crt0.c").contains("/home/app/main.c"));
}

TEST_CASE("a corrupt executable is refused, or read within bounds") {
    std::ifstream input(kRing, std::ios::binary);
    const std::string original(std::istreambuf_iterator<char>(input), {});
    const auto file = std::filesystem::temp_directory_path() / ("dpucheck-corrupt-" + std::to_string(getpid()));
    std::mt19937 random(1);
    for (int round = 0; round < 500; ++round) {
        std::string bytes = original;
        for (int change = 0; change < 16; ++change)
            bytes[random() % bytes.size()] = static_cast<char>(random());
        std::ofstream(file, std::ios::binary) << bytes;
        try {
            const auto program = adapters::readProgram(file);
            CHECK(std::ranges::all_of(program->globals, [](const engine::Global& global) {
                return global.address + global.size <=
                       (global.space == dpu::Space::Wram ? dpu::kWramBytes : dpu::kMramBytes);
            }));
            CHECK(std::ranges::all_of(program->functions, [&](const engine::Function& function) {
                return function.code.end <= program->code.size();
            }));
        } catch (const base::Error& error) {
            CHECK(std::string_view(error.what()).find("executable") != std::string_view::npos);
        }
    }
    std::filesystem::remove(file);
}
