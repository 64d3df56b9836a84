#include "debug/why/journal.h"

#include "debug/time/touch.h"

namespace dpucheck::debug {

bool isLeftover(const engine::StateView& state, dpu::Address address) {
    const engine::Value& value = state.wordAt(address);
    if ((value.undefined >> 8 * (address % 4) & 0xff) != 0xff)
        return false;
    const engine::ValueOrigin& origin = state.originOf(value.origin);
    return origin.read == engine::kNoSite && origin.fetch == engine::kNoSite &&
           origin.source != engine::UseEvent::Source::Unsent;
}

void Journal::record(std::uint64_t from, std::uint64_t to) {
    first_ = from;
    entries_.clear();
    programs_.clear();
    unwritten_.clear();
    timeline_.watch(from, to, *this);
}

void Journal::beforeStep(const engine::StateView& state, const engine::Tasklet& tasklet, dpu::Pc pc,
                         const dpu::Step& /*step*/, std::uint64_t record) {
    if (programs_.empty() || programs_[program_].executable != timeline_.executable()) [[unlikely]] {
        program_ = std::ranges::find(programs_, timeline_.executable(), &Program::executable) - programs_.begin();
        if (program_ > std::numeric_limits<decltype(Entry::program)>::max())
            throw base::Error("the host loads too many different programs to follow a value through them");
        if (program_ == programs_.size())
            programs_.push_back({state.code(), timeline_.executable()});
    }
    const engine::SlotFacts& facts = state.code()->at(pc);
    Entry& entry = entries_.emplace_back();
    entry.offset = record - first_;
    entry.pc = pc;
    entry.userPc = facts.isUsers ? pc : state.userPc(tasklet.site(pc));
    entry.actor = tasklet.id;
    entry.program = program_;
    if (facts.instruction.opcode < dpu::Opcode::Load || facts.instruction.opcode > dpu::Opcode::WriteMram)
        return;
    const auto [read, written] = touchOf(tasklet, facts.instruction);
    const auto fits = [&](const dpu::Span& span) {
        return span.end <= (span.space == dpu::Space::Mram ? state.chip().mramBytes : state.chip().wramBytes);
    };
    if (!fits(read) || !fits(written))
        return;
    entry.from = read.begin;
    entry.to = written.begin;
    entry.toSpace = written.space;
    entry.size = std::max(read.end - read.begin, written.end - written.begin);
    if (read.space != dpu::Space::Wram)
        return;
    for (dpu::Address word = read.begin & ~3; word < read.end; word += 4)
        for (dpu::Address byte = std::max(word, entry.from);
             state.wordAt(word).undefined != 0 && byte < word + 4 && byte < read.end; ++byte)
            if (isLeftover(state, byte)) {
                entry.readsUnwritten = true;
                unwritten_[entry.offset].set(byte - entry.from);
            }
}

void Journal::beforeHostWrite(const dpu::Span& span, bool isInput) {
    entries_.push_back({.offset = static_cast<std::uint32_t>(timeline_.position() - first_),
                        .to = static_cast<dpu::Address>(span.begin),
                        .size = static_cast<std::uint32_t>(span.end - span.begin),
                        .actor = isInput ? kHost : kLoader,
                        .toSpace = span.space});
}

} // namespace dpucheck::debug
