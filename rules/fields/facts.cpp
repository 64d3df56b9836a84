#include "rules/fields/facts.h"

#include <algorithm>

namespace dpucheck::rules {
namespace {

void dropRepeats(Names& names) {
    std::sort(names.begin(), names.end());
    names.erase(std::unique(names.begin(), names.end()), names.end());
}

void addFunctions(const engine::Slot& slot, Names& names) {
    for (const engine::Scope& scope : slot.scopes)
        if (names.empty() || names.back() != scope.function)
            names.push_back(scope.function);
}

} // namespace

Vocabulary::Vocabulary(const engine::Program& program, std::string dpu, DisplayPath displayPath)
    : program_(program), dpu_(std::move(dpu)), displayPath_(std::move(displayPath)) {}

std::string_view Vocabulary::fileOf(const engine::SourcePoint& point) const {
    if (point.line == 0 || point.file >= program_.files.size())
        return "";
    auto found = paths_.find(point.file);
    if (found == paths_.end())
        found = paths_.emplace(point.file, displayPath_(program_, point.file)).first;
    return found->second;
}

const Names& Vocabulary::files() const {
    if (files_.empty()) {
        files_.emplace_back("");
        for (const engine::Slot& slot : program_.code)
            if (const engine::Scope* scope = slot.userScope(); scope && files_.back() != fileOf(scope->at))
                files_.push_back(fileOf(scope->at));
        dropRepeats(files_);
    }
    return files_;
}

const Names& Vocabulary::functions() const {
    if (functions_.empty()) {
        functions_.emplace_back("");
        for (const engine::Function& function : program_.functions)
            functions_.push_back(function.name);
        for (const engine::Slot& slot : program_.code)
            addFunctions(slot, functions_);
        dropRepeats(functions_);
    }
    return functions_;
}

const Names& Vocabulary::variables() const {
    if (variables_.empty()) {
        variables_.emplace_back("");
        for (const engine::Global& global : program_.globals)
            variables_.push_back(global.name);
        for (const engine::Function& function : program_.functions)
            for (const engine::Local& local : function.locals)
                variables_.push_back(local.name);
        dropRepeats(variables_);
    }
    return variables_;
}

std::uint32_t Vocabulary::lastLine() const {
    if (!lastLine_) {
        std::uint32_t last = 0;
        for (const engine::Slot& slot : program_.code)
            if (const engine::Scope* scope = slot.userScope())
                last = std::max(last, scope->at.line);
        lastLine_ = last;
    }
    return *lastLine_;
}

bool Vocabulary::mayName(std::string_view mutex) const {
    // A mutex is called after part of a symbol, perhaps with an index; one without a symbol is described in words.
    mutex = mutex.substr(0, mutex.find('['));
    if (mutex.empty() || mutex.find(' ') != std::string_view::npos)
        return true;
    const auto mentions = [&](const auto& symbol) { return symbol.name.find(mutex) != std::string::npos; };
    return std::any_of(program_.locks.begin(), program_.locks.end(), mentions) ||
           std::any_of(program_.globals.begin(), program_.globals.end(), mentions);
}

SiteFacts::SiteFacts(const Vocabulary& vocabulary, const std::vector<dpu::Pc>& calls) {
    const std::vector<engine::Slot>& code = vocabulary.program().code;
    const engine::Scope* user = nullptr;
    for (const dpu::Pc pc : calls) {
        if (pc >= code.size())
            continue;
        addFunctions(code[pc], within);
        if (!user)
            user = code[pc].userScope();
    }
    if (user) {
        function = user->function;
        file = vocabulary.fileOf(user->at);
        line = user->at.line;
    } else if (!within.empty()) {
        function = within.front();
    }
    dropRepeats(within);
    within.shrink_to_fit();
}

} // namespace dpucheck::rules
