#include "adapters/source/program_sources.h"

#include <cstdlib>
#include <doctest/doctest.h>
#include <fstream>

using namespace dpucheck;
namespace fs = std::filesystem;

namespace {

const std::string kSource = "int table[5];\nint main(void) {\n    return table[5]; // oops\n}\n";
const rules::Location kAccess{"dpu/main.c", 3, 12, 3, 20};

/// A project folder, and a program built elsewhere from kSource.
struct Checkout {
    Checkout() {
        std::string pattern = fs::temp_directory_path() / "dpucheck-XXXXXX";
        root = mkdtemp(pattern.data());
        program.files = {"/built/elsewhere/dpu/main.c"};
        program.globals.push_back({{"table", nullptr, 20, {0, 1, 0}}});
        program.functions.push_back({.name = "main", .code = {0, 2}, .declared = {0, 2, 0}});
        program.code = {{0, program.functions.data(), {{"main", {0, 2, 0}}}},
                        {0, program.functions.data(), {{"main", {0, 3, 12}}}}};
        hit.place.calls = {1};
        hit.notes = {{"declared", {{}, program.globals.data()}}};
    }
    ~Checkout() { fs::remove_all(root); }

    void write(const fs::path& file, const std::string& text) const {
        fs::create_directories((root / file).parent_path());
        std::ofstream(root / file) << text;
    }

    rules::Finding place(const rules::PathMap& pathMap = {}) {
        const adapters::ProjectFiles files(root);
        const adapters::SourceTree tree(files, pathMap);
        const adapters::ProgramSources sources(tree, program, root / "near/bin/program");
        rules::Finding finding = sources.place(hit);
        hasMentions = sources.evidence().at(1).mentions != nullptr;
        problems = sources.problems();
        return finding;
    }

    fs::path root;
    engine::Program program;
    rules::Hit hit;
    bool hasMentions = false;
    std::vector<rules::Problem> problems;
};

} // namespace

TEST_CASE_FIXTURE(Checkout, "the project's list skips tool folders and links to folders") {
    for (const char* file : {"b.c", "a/z.c", ".git/HEAD", "x/node_modules/y.c"})
        write(file, "");
    fs::create_directory_symlink(root, root / "a/loop");
    CHECK(adapters::ProjectFiles(root / "").all() == std::vector{root / "a/z.c", root / "b.c"});
}

TEST_CASE_FIXTURE(Checkout, "a hit lands on its expression in the file with the longest suffix") {
    write("main.c", kSource);
    write("dpu/main.c", kSource);
    const rules::Finding finding = place();
    CHECK(finding.location == kAccess);
    CHECK(finding.expression == "table[5]");
    CHECK(finding.related.at(0).location == rules::Location{"dpu/main.c", 1, 5, 1, 10});
    CHECK(hasMentions);
    CHECK(problems.empty());
    CHECK(place({{"/built/elsewhere/dpu/", "."}}).location.file == "main.c");
    hit.place.calls = {0};
    CHECK(place().expression == "main");
}

TEST_CASE_FIXTURE(Checkout, "of equal paths the file that fits wins, then the nearest") {
    write("far/dpu/main.c", kSource);
    write("near/dpu/main.c", "\n" + kSource);
    CHECK(place().location.file == "far/dpu/main.c");
    write("near/dpu/main.c", kSource);
    CHECK(place().location.file == "near/dpu/main.c");
}

TEST_CASE_FIXTURE(Checkout, "an edited source gets a note, unless only a comment changed") {
    write("dpu/main.c", "/* new */ " + kSource + "// more\n");
    CHECK(place().location == kAccess);
    CHECK(problems.empty());
    write("dpu/main.c", "int added;\n" + kSource);
    CHECK(place().location == rules::Location{"dpu/main.c", 3, 1, 3, 17});
    CHECK_FALSE(hasMentions);
    CHECK(problems.at(0).message.find("`table` is no longer declared on line 1") != std::string::npos);
}

TEST_CASE_FIXTURE(Checkout, "code without a line lands on the nearest one that names its variable") {
    write("dpu/main.c", kSource);
    program.functions[0].code.end = 3;
    program.code = {program.code[1], program.code[0], {0, program.functions.data(), {{"main"}}}};
    hit.place.calls = {2};
    hit.subject.object = "table";
    CHECK(place().expression == "return table[5];");
}

TEST_CASE_FIXTURE(Checkout, "a stranger of the same name is not the source") {
    write("host/main.c", "int other;\nint more;\nint again;\n");
    CHECK(place().location == rules::Location{program.files[0], 3, 12});
    CHECK(problems.at(0).message.find("not found") != std::string::npos);
}

TEST_CASE_FIXTURE(Checkout, "without debug information a finding has a function and an address") {
    program.files.clear();
    program.code[1].scopes[0].at = {};
    const rules::Finding finding = place();
    CHECK(finding.location == rules::Location{});
    CHECK(finding.stack.at(0).function == "main");
    CHECK(finding.stack.at(0).address == 0x80000008);
}
