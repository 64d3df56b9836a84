#include "dap/console.h"

#include "adapters/report/phrases.h"
#include "adapters/report/text/terminal.h"
#include "base/text.h"

namespace dpucheck::dap {
namespace {

/// It keeps the ends of lines.
std::string withoutControls(std::string_view text) {
    std::string shown;
    for (std::size_t end = 0; (end = text.find('\n')) != std::string_view::npos; text.remove_prefix(end + 1))
        shown += adapters::printable(text.substr(0, end)) + '\n';
    return shown + adapters::printable(text);
}

} // namespace

void Console::say(const std::string& text) const {
    output_({{"category", "console"}, {"output", withoutControls(text)}});
}

void Console::warn(const std::string& text) const {
    output_({{"category", "important"}, {"output", withoutControls(text)}});
}

void Console::catchUp(Target& target, std::uint64_t from, int lineOrigin, const std::stop_token& interrupt) const {
    constexpr std::uint64_t kRecordsAfterPause = 1 << 22;
    const std::uint64_t to = target.debugger().stop().record;
    if (from >= to)
        return;
    debug::Printouts printouts = target.debugger().printedIn(from, to, interrupt);
    if (interrupt.stop_requested()) {
        const std::uint64_t recent = to - std::min(to - from, kRecordsAfterPause);
        const bool hadAny = !printouts.byRecord().empty();
        printouts = target.debugger().printedIn(recent, to, {});
        if (recent != from && (hadAny || !printouts.byRecord().empty()))
            say(base::concat("paused, so what was printed before record ", recent, " is left out\n"));
    }
    if (printouts.dropped() != 0)
        say(base::concat(adapters::grouped(printouts.dropped()), " earlier printouts are left out\n"));
    std::map<std::pair<const check::Executable*, dpu::Pc>, Json> places;
    for (const auto& [record, printout] : printouts.byRecord()) {
        const auto [place, isNew] = places.try_emplace({printout.executable, printout.pc}, Json::object());
        if (isNew)
            if (const rules::Location at =
                    locationOf(*printout.executable, printout.executable->program->code.at(printout.pc).userScope());
                at.line != 0)
                place->second = {{"source", target.sources().jsonOf(at.file, at.text)},
                                 {"line", at.line - 1 + lineOrigin}};
        Json body = place->second;
        body.update(
            {{"category", printout.isOfProgram ? "stdout" : "console"}, {"output", withoutControls(printout.text)}});
        output_(body);
    }
}

} // namespace dpucheck::dap
