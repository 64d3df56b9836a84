#include "adapters/report/text/dpugrind_report.h"

#include "adapters/report/text/terminal.h"
#include "base/text.h"

#include <algorithm>
#include <tuple>

namespace dpucheck::adapters {
namespace {

constexpr std::uint32_t kDmaGrain = 8;

/// The first line of what dpugrind prints for an error.
struct Headline {
    std::string text;
    bool spacedOut = false; ///< A second blank line follows the error.
};

std::string_view operationOf(bool write) {
    return write ? "write" : "read";
}

std::string_view memoryOf(const rules::Subject& subject) {
    return subject.space == "mram" ? "MRAM" : "WRAM";
}

std::string sizeAndStart(std::uint32_t address, std::uint32_t size) {
    return base::concat("of size ", size, " starting at ", base::hex(address, 8));
}

std::string wholeAccess(std::string_view verdict, const rules::Subject& subject) {
    return base::concat(verdict, ' ', memoryOf(subject), ' ', operationOf(subject.write), ' ',
                        sizeAndStart(subject.address, subject.size));
}

std::string faultyPart(std::string_view verdict, const rules::Subject& subject) {
    if (!subject.part)
        return wholeAccess(verdict, subject);
    return base::concat(verdict, ' ', memoryOf(subject), " partial ", operationOf(subject.write), ' ',
                        sizeAndStart(subject.part->address, subject.part->size), " (transfer of length ", subject.size,
                        " started at ", base::hex(subject.address, 8), ')');
}

/// One line for each side that is off.
std::vector<Headline> unalignedSides(const rules::Subject& subject, const rules::Subject::Dma& dma) {
    std::vector<Headline> lines;
    const auto side = [&](std::string_view memory, bool write, std::uint32_t address) {
        if (address % kDmaGrain != 0)
            lines.push_back(
                {base::concat("Unaligned ", memory, ' ', operationOf(write), ' ', sizeAndStart(address, subject.size),
                              " (realigned at ", base::hex(address - address % kDmaGrain, 8), ')')});
    };
    side("WRAM", !subject.write, dma.wram);
    side("MRAM", subject.write, dma.mram);
    return lines;
}

Headline stackHeadline(std::string_view verdict, const rules::Subject::Stack& stack) {
    return {base::concat("Stack ", verdict, " detected (stack base: ", base::hex(stack.base, 4), ", stack size: ",
                         base::hex(stack.size, 4), ", stack pointer: ", base::hex(stack.pointer, 8), ')')};
}

/// None if dpugrind has no words for such a finding.
std::vector<Headline> headlinesOf(rules::Counterpart counterpart, const rules::Subject& subject) {
    using enum rules::Counterpart;
    if (subject.stack && (counterpart == StackOverflow || counterpart == StackUnderflow))
        return {stackHeadline(counterpart == StackOverflow ? "overflow" : "underflow", *subject.stack)};
    // These are found where the value matters, when all that is left of the DMA is the variable that it read.
    if (const auto& source = subject.source; source && counterpart == UninitializedMram)
        return {{base::concat("Uninitialized MRAM read ", sizeAndStart(source->address, source->size)), true}};
    if (subject.space.empty() || (counterpart == InvalidMram && subject.space != "mram"))
        return {};
    switch (counterpart) {
    case None:
    case UninitializedMram: break;
    case Unaligned: return subject.dma ? unalignedSides(subject, *subject.dma) : std::vector<Headline>();
    case Uninitialized: return {{faultyPart("Uninitialized", subject), true}};
    case OtherStack:
        return {{base::concat("Unauthorized WRAM ", operationOf(subject.write), " in another thread stack, ",
                              sizeAndStart(subject.address, subject.size))}};
    case Invalid:
    case InvalidMram:
    case RestrictedMram:
    case StackOverflow:
    case StackUnderflow:
        return {subject.unmapped ? Headline{wholeAccess("Out of bounds", subject)}
                                 : Headline{faultyPart("Invalid", subject), true}};
    }
    return {};
}

int threadOf(const rules::Finding& finding) {
    return finding.subject.stack ? finding.subject.stack->tasklet : finding.first.tasklet;
}

bool isByHost(const rules::Finding& finding) {
    return threadOf(finding) == engine::kNoTasklet && !finding.isUnusedSuppression;
}

std::string frameLine(std::string_view word, const rules::Finding::Frame& frame) {
    const rules::Location& at = frame.location;
    return base::concat('\t', word, ' ', base::hex(frame.address, 8), ": ",
                        frame.function.empty() ? "???" : printable(frame.function), " (",
                        at.file.empty() ? "???" : printable(at.file), ':', at.line, ")\n");
}

std::string culpritLines(const rules::Finding& finding) {
    if (isByHost(finding))
        return "\tby HOST\n";
    if (finding.isUnusedSuppression)
        return frameLine("at", {.location = finding.location});
    const int thread = threadOf(finding);
    std::string out = base::concat("\tby thread ", thread < 10 ? "0" : "", thread, '\n');
    for (const rules::Finding::Frame& frame : finding.stack)
        out += frameLine(&frame == finding.stack.data() ? "at" : "by", frame);
    return out;
}

} // namespace

std::string dpugrindReport(const rules::Report& report, const rules::Config& config, bool traceCount) {
    std::vector<const rules::Finding*> inOrder;
    inOrder.reserve(report.findings.size());
    for (const rules::Finding& finding : report.findings)
        inOrder.push_back(&finding);
    std::ranges::stable_sort(inOrder, {},
                             [](const rules::Finding* one) { return std::tie(one->first.dpu, one->first.record); });

    std::string out;
    for (const rules::Finding* finding : inOrder) {
        const rules::Rule* rule = config.findRule(finding->rule);
        std::vector<Headline> headlines =
            headlinesOf(rule ? rule->dpugrind : rules::Counterpart::None, finding->subject);
        if (headlines.empty())
            headlines.push_back({printable(base::concat(finding->rule, ": ", finding->message))});
        for (const auto& [headline, spacedOut] : headlines) {
            if (traceCount)
                out += base::concat("[#", base::hex(isByHost(*finding) ? 0 : finding->first.executeIndex, 8), "] ");
            out += base::concat(headline, '\n', culpritLines(*finding), spacedOut ? "\n\n" : "\n");
        }
    }
    return out;
}

} // namespace dpucheck::adapters
